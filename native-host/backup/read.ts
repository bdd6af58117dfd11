/** Reads the archive that format.ts describes, and trusts none of it. */
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline as chain, PassThrough, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { objectBindings } from "../../contracts/deployment.ts";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import { formatBytes } from "../../contracts/local-models.ts";
import { errorCode } from "../files/disk.ts";
import { currentFormat } from "../home/format.ts";
import { freeBytes } from "../home/space.ts";
import { belongs } from "./contents.ts";
import { archiveFormat, fromEntryName, type Manifest, manifest, manifestName, sumLine, sumsName } from "./format.ts";

const mostManifestBytes = 2 ** 20;
const mostEntries = 5_000_000;
/** The most that an entry takes beside its content: its headers, its padding and its line of the sums. */
const entryBytes = 16 * 1024;
const diskBlockBytes = 4096;
const objectPath = new RegExp(`^objects/(${objectBindings.join("|")})/[\\w-]{1,200}\\.jsonl$`);

const refusal = (why: string, way = "Use another backup"): RoostError =>
  new RoostError("invalid_request", `${why}. Nothing was changed. ${way}.`);
const notABackup = (): RoostError => refusal("This is not a backup of Roost's", "Give a file that `roost backup` made");
const tooLarge = (): RoostError => refusal("This backup unpacks to more than its manifest states");

function checkPath({ path, type }: ReadEntry): void {
  const plain = path.split("/").every((part) => !["", ".", ".."].includes(part));
  const inPlace = path.startsWith("home/") ? belongs(path.slice("home/".length)) : objectPath.test(path);
  if (plain && inPlace && ["File", "Directory"].includes(type)) return;
  throw refusal(`This backup holds ${JSON.stringify(path.slice(0, 200))}, which has no place in a home`);
}

function parseManifest(bytes: Buffer): Manifest {
  let stated: Partial<Manifest> | null;
  try {
    stated = JSON.parse(bytes.toString());
  } catch {
    throw notABackup();
  }
  if (Number(stated?.archive) > archiveFormat || Number(stated?.format) > currentFormat()) {
    throw refusal(`This backup was made by a newer Roost (${String(stated?.version)})`, "Update Roost");
  }
  const { data } = manifest.safeParse(stated);
  if (!data || data.entries > mostEntries) throw notABackup();
  return data;
}

/** Safari gunzips what it downloads. A tar of ours begins with the name of its first header. */
async function* tarOf(archive: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const pieces = archive[Symbol.asyncIterator]();
  const { done, value: first } = await pieces.next();
  if (done) throw notABackup();
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield first;
    yield* { [Symbol.asyncIterator]: () => pieces };
  }
  const all = Readable.from(whole());
  yield* Buffer.from(first.subarray(0, 100)).includes(`PaxHeader/${manifestName}`)
    ? all
    : chain(all, createGunzip(), () => {});
}

/** Each entry must be read to its end before the next is asked for. `room` is how many bytes may be unpacked. */
function entriesOf(archive: AsyncIterable<Uint8Array>, room: () => number): AsyncIterable<ReadEntry> {
  const entries = new PassThrough({ objectMode: true });
  const parser = new Parser({ strict: true, brotli: false, zstd: false });
  let current: ReadEntry | undefined;
  const fail = (error: Error): void => {
    entries.destroy(error);
    current?.destroy(error);
  };
  parser.on("entry", (entry: ReadEntry) => {
    current = entry.on("error", () => {});
    entries.write(entry);
  });
  parser.on("ignoredEntry", () => fail(notABackup())).on("error", fail);
  const parsed = new Promise((resolve) => parser.on("end", resolve));
  async function feed(pieces: AsyncIterable<Buffer>): Promise<void> {
    let unpacked = 0;
    for await (const piece of pieces) {
      // The parser would unpack a second layer by itself, and that would not be counted.
      if (unpacked === 0 && piece[0] === 0x1f) throw notABackup();
      unpacked += piece.length;
      if (entries.destroyed) return;
      if (unpacked > room()) throw tooLarge();
      if (!parser.write(piece)) await new Promise((resolve) => parser.once("drain", resolve));
    }
    parser.end();
    await parsed;
  }
  feed(tarOf(archive)).then(() => entries.end(), fail);
  return entries;
}

async function take(entry: ReadEntry, into: string | undefined): Promise<string> {
  const hash = createHash("sha256");
  async function* hashed(): AsyncGenerator<Buffer> {
    for await (const piece of entry) {
      hash.update(piece);
      yield piece;
    }
  }
  const file = into && join(into, fromEntryName(entry.path));
  if (file) await mkdir(entry.type === "File" ? dirname(file) : file, { recursive: true, mode: 0o700 });
  if (file && entry.type === "File") {
    const mode = 0o600 | ((entry.mode ?? 0) & 0o100);
    await pipeline(hashed(), createWriteStream(file, { flags: "wx", mode, flush: entry.path.startsWith("home/") }));
    if (entry.mtime) await utimes(file, entry.mtime, entry.mtime);
  } else for await (const _ of hashed());
  return hash.digest("hex");
}

function requireRoom({ bytes, entries }: Manifest, folder: string): void {
  const [needed, free] = [bytes + entries * diskBlockBytes, freeBytes(folder)];
  if (needed < free) return;
  throw refusal(
    `This backup unpacks to ${formatBytes(needed)}, and the disk has ${formatBytes(free)} free`,
    "Make room",
  );
}

async function read(archive: AsyncIterable<Uint8Array>, into?: string): Promise<Manifest> {
  const sums = createHash("sha256");
  let about: Manifest | undefined;
  let [entries, bytes, whole] = [0, 0, false];
  const room = (): number => 2 * mostManifestBytes + (about ? about.bytes + about.entries * entryBytes : 0);
  for await (const entry of entriesOf(archive, room)) {
    if (whole) throw tooLarge();
    if (!about) {
      if (entry.path !== manifestName || entry.size > mostManifestBytes) throw notABackup();
      const content = await entry.concat();
      about = parseManifest(content);
      if (into) requireRoom(about, into);
      sums.update(sumLine(createHash("sha256").update(content).digest("hex"), manifestName));
    } else if (entry.path === sumsName) {
      whole = (await take(entry, undefined)) === sums.digest("hex") && entries === about.entries;
      if (!whole) throw refusal("This backup is damaged: its files do not match their checksums");
    } else {
      checkPath(entry);
      bytes += entry.size;
      if (++entries > about.entries || bytes > about.bytes) throw tooLarge();
      const digest = await take(entry, into);
      if (entry.type === "File") sums.update(sumLine(digest, entry.path));
    }
  }
  if (!about) throw notABackup();
  if (!whole) throw refusal("This backup is cut short");
  return about;
}

/** Resolves only if all of it is sound. With `into`, it is unpacked there as it is read. */
export function readArchive(archive: AsyncIterable<Uint8Array>, into?: string): Promise<Manifest> {
  return read(archive, into).catch((thrown: Error) => {
    const code = errorCode(thrown) ?? "";
    if (code === "Z_BUF_ERROR") throw refusal("This backup is cut short", "Copy it again, or use another");
    if (/incorrect header check/.test(thrown.message)) throw notABackup();
    if (/^(Z_|TAR_|EEXIST|ENOTDIR)/.test(code)) throw refusal(`This backup is damaged (${thrown.message})`);
    throw toRoostError(thrown);
  });
}
