/** What works on a home with no server, which the launcher lends to the CLI. */
import type { MadeBackup, NewBackup } from "./storage.ts";

export interface Finding {
  area: "install" | "server" | "data" | "backups" | "devices" | "trials";
  name: string;
  status: "ok" | "warning" | "fault";
  detail: string;
  /** Given unless it is ok. */
  fix?: string;
}

export interface ArchiveSummary {
  created_at: string;
  version: string;
  chats: number;
  secrets: boolean;
  left_out: string[];
}

/** Resolves with the passphrase or the recovery key. */
export type AskSecret = () => Promise<string>;

export interface Update {
  version: string;
  /** Newest first, where the source tells. */
  changes: string[];
  /** Throws if it could not be installed. It changes nothing. */
  verify(): Promise<void>;
  install(): Promise<void>;
}

export interface Upkeep {
  backUp(options: NewBackup, ask: AskSecret): Promise<MadeBackup>;
  /** Reads all of an archive, and writes nothing. */
  check(file: string, ask: AskSecret): Promise<ArchiveSummary>;
  restore(file: string, ask: AskSecret): Promise<ArchiveSummary & { set_aside: string | null }>;
  /** With `setAside`, the next start sets aside each store that is damaged. */
  diagnose(options: { setAside?: boolean; full?: boolean }): Promise<Finding[]>;
}
