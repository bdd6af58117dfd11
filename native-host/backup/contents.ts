/** What a backup and a restore do with each part of the home. A part that is added to the layout must be added here. */
import { relative } from "node:path";
import { heartbeatFileName } from "../../contracts/heartbeat.ts";
import { passingHolder } from "../../contracts/host/blobs.ts";
import { type HomeLayout, homeLayout } from "../home/layout.ts";

/**
 * `copied` is backed up, and changes in place. `linked` is too, but its files are only ever replaced, so a hard link
 * holds one still. `dropped` is not backed up, and a restore sets it aside with the rest. `stays` is left alone by both.
 */
const treatments: Record<keyof HomeLayout, "copied" | "linked" | "dropped" | "stays"> = {
  manifest: "copied",
  database: "copied",
  objects: "copied",
  agentDatabases: "copied",
  activityHead: "copied",
  activityInbox: "copied",
  activityRunning: "copied",
  localOnly: "copied",
  commands: "copied",
  coders: "copied",
  packages: "copied",
  plugins: "copied",
  connectors: "copied",
  engineSettings: "copied",
  backupSettings: "copied",
  blobs: "linked",
  undo: "linked",
  // Without its listing a watcher starts from how its folder is now, and so acts on no change twice.
  watchers: "dropped",
  promptCache: "dropped",
  secrets: "dropped",
  // An encrypted archive carries them in front.
  keys: "dropped",
  spareKeys: "dropped",
  recovery: "dropped",
  suspects: "dropped",
  // A backup holds a deployment's stores, so what it restores is a local home.
  deployment: "dropped",
  root: "stays",
  lock: "stays",
  visits: "stays",
  token: "stays",
  hostToken: "stays",
  server: "stays",
  wakeTimer: "stays",
  // The browser's profile, whose sign-ins must not travel in an archive.
  computer: "stays",
  logs: "stays",
  models: "stays",
  // An agent can put anything there, and most of it can be installed again.
  sandboxes: "stays",
  backups: "stays",
  setAside: "stays",
  scratch: "stays",
  restoring: "stays",
};

/** The layout of a home, or of a copy of one, in this folder. */
export const layoutAt = (root: string): HomeLayout => homeLayout({ ROOST_HOME: root });

const anyHome = layoutAt("/");
export const nameOf = (part: keyof HomeLayout): string => relative("/", anyHome[part]);

const treated = (treatment: string): string[] =>
  Object.entries(treatments).flatMap(([part, its]) => (its === treatment ? [nameOf(part as keyof HomeLayout)] : []));

export const copied = [...treated("copied"), `${nameOf("database")}-wal`, heartbeatFileName];
export const linked = treated("linked");

/** The names at the top of the home that a restore moves aside. */
export const replaced = new Set(
  [...copied, ...linked, ...treated("dropped"), `${nameOf("database")}-shm`].map((path) => path.replace(/\/.*/, "")),
);

export const readings = new RegExp(`^${nameOf("blobs")}/[^/]+/readings(/|$)`);
// From an open journal, a start would finish an edit or an undo in a folder that has moved on since the backup.
const passing = new RegExp(`^(${nameOf("blobs")}/${passingHolder}|${nameOf("undo")}/open(/|$)|.*\\.(db|sqlite)-shm$)`);

export const isLeftOut = (path: string): boolean => readings.test(path) || passing.test(path);

/** Whether an archive may hold this path from the home. */
export function belongs(path: string): boolean {
  const places = [...copied, ...linked, nameOf("secrets")].filter((place) => place !== nameOf("objects"));
  return places.some((place) => `${path}/`.startsWith(`${place}/`)) && !isLeftOut(path);
}
