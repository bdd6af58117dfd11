import { join } from "node:path";
import type { HomeLayout } from "../home/layout.ts";
import { deriveKey } from "./key.ts";

/** How each part of the home is encrypted. A new part does not compile until it is here, and in docs/encryption.md. */
const coverage = {
  agentDatabases: "files",
  activityRunning: "files",
  blobs: "files",
  commands: "files",
  coders: "files",
  plugins: "files",
  connectors: "files",
  promptCache: "files",
  secrets: "files",
  undo: "files",
  watchers: "files",
  // Other programs run the rest of the packages in place, and write there.
  packages: "skills",
  database: "pages",
  objects: "values",
  logs: "lines",
  backups: "archives",
  setAside: "as it lies",
  // These hold other parts as they are stored, and only while a backup or a restore is under way.
  scratch: "plain",
  restoring: "plain",
  root: "plain",
  manifest: "plain",
  keys: "plain",
  spareKeys: "plain",
  backupSettings: "plain",
  recovery: "plain",
  suspects: "plain",
  lock: "plain",
  visits: "plain",
  token: "plain",
  server: "plain",
  // A home that has a deployment is not encrypted.
  deployment: "plain",
  hostToken: "plain",
  wakeTimer: "plain",
  localOnly: "plain",
  activityHead: "plain",
  // Left by a command that has no key, and taken in at the next start.
  activityInbox: "plain",
  engineSettings: "plain",
  // Chromium reads and writes its profile itself.
  computer: "plain",
  models: "plain",
  // Programs run there.
  sandboxes: "plain",
} satisfies Record<
  keyof HomeLayout,
  "files" | "skills" | "pages" | "values" | "lines" | "archives" | "as it lies" | "plain"
>;

/** The files, and the folders of files, that are sealed whole. */
export const sealedPlaces = (home: HomeLayout): string[] =>
  Object.entries(coverage).flatMap(([part, how]) => (how === "files" ? [home[part as keyof HomeLayout]] : []));

export const skillPackages = (home: HomeLayout): string => join(home.packages, "skills_");

export const sealedStarts = (home: HomeLayout): string[] => [
  ...sealedPlaces(home).map((place) => `${place}/`),
  skillPackages(home),
];

/** What is set aside may be sealed already, so it gets a layer of its own, which comes off and leaves it as it was. */
export const setAsideKey = (key: Uint8Array): Buffer => deriveKey(key, "set aside");
