import type { Verification } from "../contracts/activity.ts";
import type { Hosting } from "../contracts/deployment.ts";
import type { Tray, TrayListeners, TrayView } from "../contracts/desktop.ts";
import type { OfflineEncryption } from "../contracts/host/encryption.ts";
import type { ModelsCapability } from "../contracts/host/models.ts";
import type { Service } from "../contracts/service.ts";
import type { Update, Upkeep } from "../contracts/upkeep.ts";

/** What the launcher lends the CLI, which itself knows only the HTTP API. */
export interface Machine {
  version: string;
  home: string;
  /** How to run `roost` where it is not on the PATH. */
  command: [string, ...string[]];
  /** The folder of the API that plugins are written against, and of a new one's files. */
  pluginKit: string;
  /** The server that ROOST_URL names, or else the one that holds the home, which has a pid. */
  server(): { url: string; token: string; pid?: number } | undefined;
  /** Whether Roost has ever started on the home. */
  hasHome(): boolean;
  /** Whether any process still holds the home. */
  isLocked(): boolean;
  /** While this is held, a server that another command started for itself stays up. */
  visit(): Promise<Disposable>;
  /** Resolves once no command is visiting, and keeps new ones waiting while it is held. */
  outstayVisitors(onWait: () => void): Promise<Disposable>;
  serve(options: {
    host?: string;
    port: number;
    download: boolean;
    /** Whether the host may start this command afresh, as it does to turn encryption on or off. */
    restarts?: boolean;
    /** It ends with one command. */
    brief?: boolean;
    hosting?: Hosting;
  }): Promise<{ url: string; port: number; stop(): void; stopped: Promise<void> }>;
  /** What a deployment shows its host. It is made at the first asking. */
  hostToken(): Promise<string>;
  /** Checks an export of the activity log. */
  verifyExport(path: string): Promise<Verification & { filtered: boolean }>;
  playWav(wav: Uint8Array, signal: AbortSignal): Promise<void>;
  openTray(first: TrayView, listeners: TrayListeners): Promise<Tray>;
  service(): Promise<Service>;
  /** Backups and checks that need no server. */
  upkeep(): Promise<Upkeep>;
  /** Null if there is nothing newer. */
  findUpdate(from?: string): Promise<Update | null>;
  encryption(): Promise<OfflineEncryption>;
  /** The models folder, for when no server is running. */
  openModels(): Promise<ModelsCapability & { close(): Promise<void> }>;
}
