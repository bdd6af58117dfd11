import { isatty } from "node:tty";
import { serverAt } from "../cli/connection.ts";
import type { Machine } from "../cli/machine.ts";
import { readSecret } from "../cli/secret-input.ts";
import type { Notes } from "../native-host/activity/notes.ts";
import { exitIsShut, isMarkedLocalOnly } from "../native-host/activity/switches.ts";
import { readManifest } from "../native-host/home/format.ts";
import { readToken } from "../native-host/home/index.ts";
import { homeLayout, makeHomeFolder } from "../native-host/home/layout.ts";
import { isLocked, runningServer } from "../native-host/home/lock.ts";
import { lockVisits } from "../native-host/home/visits.ts";
import { packageFile, version } from "../native-host/installation.ts";
import type { Unlocking } from "../native-host/vault/open.ts";
import { restart } from "./restart.ts";

const layout = homeLayout(process.env);

const unlocking: Unlocking = {
  ask: isatty(0) ? readSecret : undefined,
  onConvert: (on) => console.error(`${on ? "Encrypting" : "Decrypting"} ${layout.root}. It is safe to interrupt.`),
};

/** Only a server writes the activity log, so the next one takes these in. */
async function record(entry: Parameters<Notes["leave"]>[0]): Promise<void> {
  if (isMarkedLocalOnly(layout)) throw exitIsShut(entry.name);
  makeHomeFolder(layout);
  new (await import("../native-host/activity/notes.ts")).Notes(layout.activityInbox).leave(entry, { flush: true });
}

/** The host and the model library are imported on demand, so that a command such as `status` starts at once. */
export const machine: Machine = {
  version,
  home: layout.root,
  command: [process.execPath, packageFile("bin", "roost.js")],
  pluginKit: packageFile("plugin-kit"),
  server() {
    if (process.env.ROOST_URL) return serverAt(process.env.ROOST_URL, process.env.ROOST_TOKEN);
    const server = runningServer(layout);
    return server && { ...server, token: readToken(layout) };
  },
  hasHome: () => Boolean(readManifest(layout)),
  isLocked: () => isLocked(layout),
  visit() {
    readManifest(layout);
    makeHomeFolder(layout);
    return lockVisits(layout, true);
  },
  outstayVisitors: (onWait) => lockVisits(layout, false, onWait),
  verifyExport: async (path) => (await import("../native-host/activity/verify-export.ts")).verifyExport(path),
  async serve({ restarts, ...options }) {
    const { startHost } = await import("../native-host/index.ts");
    return startHost({ ...options, unlocking, restart: restarts ? restart : undefined });
  },
  hostToken: async () => (await import("../native-host/deployment/record.ts")).hostToken(layout),
  async encryption() {
    readManifest(layout);
    makeHomeFolder(layout);
    return (await import("../native-host/vault/offline.ts")).openOffline(layout, unlocking);
  },
  playWav: async (...given) => (await import("../native-host/voice/player.ts")).playWav(...given),
  openTray: async (...given) => (await import("../native-host/tray/index.ts")).openTray(...given),
  service: async () => (await import("../native-host/service/index.ts")).openService(layout),
  upkeep: async () => (await import("../native-host/storage/upkeep.ts")).openUpkeep(layout, process.env),
  findUpdate: async (from) => (await import("../native-host/update/index.ts")).findUpdate(from, record),
  async openModels() {
    readManifest(layout);
    makeHomeFolder(layout);
    const [{ createModelLibrary }, { pino }] = await Promise.all([
      import("../native-host/models/index.ts"),
      import("pino"),
    ]);
    return createModelLibrary({ folder: layout.models, env: process.env, log: pino({ enabled: false }), record });
  },
};
