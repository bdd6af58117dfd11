/**
 * A backup is a gzipped tar, which the vault seals as a whole if the home is encrypted. In order, it holds:
 *
 *   manifest.json                 The `manifest` below. It states the size of all that follows.
 *   home/PATH                     The home's files as they are stored, `roost.db` among them (see contents.ts).
 *   objects/BINDING/NAME.jsonl    Each Durable Object's tables (see durable-objects/storage/lines.ts).
 *   home/secrets.json             Only when asked for, with every value in it.
 *   SHA256SUMS                    A line for each file before it, as `sha256sum -c` reads them.
 *
 * There are only files and folders. Sealed files and values stay sealed, so only listing the objects takes the key.
 */
import { z } from "zod";

export const archiveFormat = 1;
export const manifestName = "manifest.json";
export const sumsName = "SHA256SUMS";

export const manifest = z.object({
  archive: z.int(),
  /** The home's, as in `home.json`. */
  format: z.int(),
  version: z.string(),
  home: z.string(),
  created_at: z.iso.datetime(),
  chats: z.int(),
  secrets: z.boolean(),
  left_out: z.array(z.string()),
  /** Between the manifest and the sums. */
  entries: z.int().min(0),
  bytes: z.int().min(0),
});
export type Manifest = z.infer<typeof manifest>;

/** The reader of tar's long names takes a line break for the end of one, so its symbol stands in for it. */
export const toEntryName = (path: string): string => path.replaceAll("\n", "\u240a");
export const fromEntryName = (name: string): string => name.replaceAll("\u240a", "\n");

export const sumLine = (digest: string, name: string): string => `${digest}  ${name}\n`;
