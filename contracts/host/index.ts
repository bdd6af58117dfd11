/** Everything the worker can ask of the host, as `POST /<capability>.<method>` answered in NDJSON frames. */

import type { ErrorDetail } from "../errors.ts";
import { activityMethods } from "./activity.ts";
import { analysisMethods } from "./analysis.ts";
import { blobMethods } from "./blobs.ts";
import { bulletinMethods } from "./bulletin.ts";
import { changeMethods } from "./changes.ts";
import { channelMethods } from "./channels.ts";
import { coderMethods } from "./coders.ts";
import { commandMethods } from "./commands.ts";
import { computerMethods } from "./computer.ts";
import { connectorMethods } from "./connectors.ts";
import { databaseMethods } from "./database.ts";
import { agentDatabaseMethods } from "./databases.ts";
import { desktopMethods } from "./desktop.ts";
import { documentMethods } from "./documents.ts";
import { encryptionMethods } from "./encryption.ts";
import { engineMethods } from "./engine.ts";
import { fileMethods } from "./files.ts";
import { heartbeatMethods } from "./heartbeat.ts";
import { mcpMethods } from "./mcp.ts";
import type { Capability } from "./method.ts";
import { modelMethods } from "./models.ts";
import { packageMethods } from "./packages.ts";
import { peerMethods } from "./peers.ts";
import { pluginMethods } from "./plugins.ts";
import { presenceMethods } from "./presence.ts";
import { privacyMethods } from "./privacy.ts";
import { sandboxMethods } from "./sandbox.ts";
import { sandboxImageMethods } from "./sandbox-image.ts";
import { searchMethods } from "./search.ts";
import { secretMethods } from "./secrets.ts";
import { signInMethods } from "./sign-ins.ts";
import { storageMethods } from "./storage.ts";
import { systemMethods } from "./system.ts";
import { terminalMethods } from "./terminals.ts";
import { voiceMethods } from "./voice.ts";
import { watcherMethods } from "./watchers.ts";
import { webMethods } from "./web.ts";
import { worktreeMethods } from "./worktrees.ts";
import { writingMethods } from "./writing.ts";

export const hostMethods = {
  system: systemMethods,
  database: databaseMethods,
  databases: agentDatabaseMethods,
  desktop: desktopMethods,
  presence: presenceMethods,
  activity: activityMethods,
  bulletin: bulletinMethods,
  secrets: secretMethods,
  storage: storageMethods,
  encryption: encryptionMethods,
  files: fileMethods,
  heartbeat: heartbeatMethods,
  blobs: blobMethods,
  documents: documentMethods,
  analysis: analysisMethods,
  changes: changeMethods,
  commands: commandMethods,
  coders: coderMethods,
  sandbox: sandboxMethods,
  sandboxImage: sandboxImageMethods,
  computer: computerMethods,
  models: modelMethods,
  engine: engineMethods,
  packages: packageMethods,
  peers: peerMethods,
  plugins: pluginMethods,
  privacy: privacyMethods,
  search: searchMethods,
  terminals: terminalMethods,
  voice: voiceMethods,
  watchers: watcherMethods,
  channels: channelMethods,
  connectors: connectorMethods,
  mcp: mcpMethods,
  signIns: signInMethods,
  web: webMethods,
  worktrees: worktreeMethods,
  writing: writingMethods,
};

export type Host = { [Name in keyof typeof hostMethods]: Capability<(typeof hostMethods)[Name]> };

/** An answer that stops before `end` or `error` was cut off. */
export type Frame = { value: unknown } | { error: ErrorDetail } | { end: true };

export const hostSecretHeader = "x-roost-host-secret";
