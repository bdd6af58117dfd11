import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { RoostError } from "../../contracts/errors.ts";

export type HomeLayout = Record<
  | "root"
  | "manifest"
  | "lock"
  | "visits"
  | "token"
  | "server"
  | "deployment"
  | "hostToken"
  | "database"
  | "agentDatabases"
  | "wakeTimer"
  | "activityHead"
  | "activityInbox"
  | "activityRunning"
  | "localOnly"
  | "objects"
  | "blobs"
  | "undo"
  | "commands"
  | "coders"
  | "watchers"
  | "computer"
  | "packages"
  | "plugins"
  | "connectors"
  | "sandboxes"
  | "keys"
  | "spareKeys"
  | "secrets"
  | "logs"
  | "models"
  | "engineSettings"
  | "backups"
  | "backupSettings"
  | "setAside"
  | "scratch"
  | "restoring"
  | "recovery"
  | "suspects"
  | "promptCache",
  string
>;

export function expandPath(path: string): string {
  return resolve(path.replace(/^~(?=$|\/)/, () => homedir()));
}

export function homeLayout(env: NodeJS.ProcessEnv): HomeLayout {
  const root = expandPath(env.ROOST_HOME || "~/.roost");
  return {
    root,
    manifest: join(root, "home.json"),
    lock: join(root, "lock"),
    visits: join(root, "visits"),
    token: join(root, "token"),
    server: join(root, "server.json"),
    deployment: join(root, "deployment.json"),
    hostToken: join(root, "host-token"),
    database: join(root, "roost.db"),
    agentDatabases: join(root, "databases"),
    wakeTimer: join(root, "wake-timer"),
    activityHead: join(root, "activity", "head"),
    activityInbox: join(root, "activity", "inbox"),
    activityRunning: join(root, "activity", "running"),
    localOnly: join(root, "activity", "local-only"),
    objects: join(root, "objects"),
    blobs: join(root, "blobs"),
    undo: join(root, "undo"),
    commands: join(root, "commands"),
    coders: join(root, "coders"),
    watchers: join(root, "watchers"),
    computer: join(root, "computer"),
    packages: join(root, "packages"),
    plugins: join(root, "plugins"),
    connectors: join(root, "connectors"),
    sandboxes: join(root, "sandboxes"),
    keys: join(root, "encryption.json"),
    spareKeys: join(root, "encryption.spare.json"),
    secrets: join(root, "secrets.json"),
    logs: join(root, "logs"),
    engineSettings: join(root, "engine.json"),
    backups: join(root, "backups"),
    backupSettings: join(root, "backups.json"),
    setAside: join(root, "set-aside"),
    scratch: join(root, "scratch"),
    restoring: join(root, "restoring"),
    recovery: join(root, "recovery.json"),
    suspects: join(root, "suspects.json"),
    promptCache: join(root, "prompt-cache"),
    models: expandPath(env.ROOST_MODELS_DIR || join(root, "models")),
  };
}

export function makeHomeFolder({ root }: HomeLayout): void {
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOSPC") throw error;
    throw new RoostError(
      "conflict",
      `${root} cannot be made a folder (${code}). Set ROOST_HOME to one that you may write to.`,
    );
  }
}
