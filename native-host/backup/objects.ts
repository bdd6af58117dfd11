/** Moves Durable Objects between workerd's files and lines of JSON, through durable-objects/transfer.ts. */
import { once } from "node:events";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, mkdtemp, rm, stat } from "node:fs/promises";
import { type IncomingMessage, request } from "node:http";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Client } from "@libsql/client/sqlite3";
import type { objectBindings } from "../../contracts/deployment.ts";
import { diskFull, RoostError } from "../../contracts/errors.ts";
import { isDiskFull } from "../home/space.ts";
import { packageFile } from "../installation.ts";
import { spawnTethered } from "../processes/tether.ts";
import { workerdNames } from "../workerd/config.ts";
import { workerdBinary } from "../workerd/process.ts";

export interface ObjectName {
  binding: (typeof objectBindings)[number];
  name: string;
}

type Send = (object: ObjectName, body?: Readable) => Promise<IncomingMessage>;

/** workerd keeps each object open for a while, with its files and its cache. */
const objectsPerProcess = 200;

export const saysCorrupt = (message: string): boolean => /SQLITE_(CORRUPT|NOTADB)/.test(message);

/** Every object has a row before its first write. */
export async function objectsListedIn(client: Client): Promise<ObjectName[]> {
  const listed = async (binding: ObjectName["binding"], table: string): Promise<ObjectName[]> =>
    (await client.execute(`SELECT id FROM ${table}`)).rows.map(({ id }) => ({ binding, name: String(id) }));
  return [
    ...(await listed("SESSIONS", "sessions")),
    ...(await listed("AGENTS", "agents")),
    { binding: "JOBS", name: "jobs" },
  ];
}

export const fileOf = (folder: string, { binding, name }: ObjectName): string => join(folder, binding, `${name}.jsonl`);

/** Resolves with what workerd complained of. Work that fails ends the process, since a damaged object may have. */
async function withWorkerd(folder: string, work: (send: Send) => Promise<void>): Promise<string | undefined> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // A socket's path holds about 100 bytes.
  const sockets = await mkdtemp("/tmp/roost-transfer-");
  const socketPath = join(sockets, "in.sock");
  const options = [
    `--socket-addr=${workerdNames.socket}=unix:${socketPath}`,
    `--directory-path=${workerdNames.objects}=${folder}`,
  ];
  const args = ["serve", "--binary", "--control-fd=3", ...options, packageFile("dist", "transfer.bin")];
  const child = spawnTethered(workerdBinary, args, { env: {}, stdio: ["ignore", "ignore", "pipe", "pipe"] });
  const [complaints, ended] = [text(child.stderr as Readable), once(child, "exit")];
  const send: Send = async ({ binding, name }, body) => {
    const sent = request({ socketPath, method: body ? "POST" : "GET", path: `/${binding}/${name}`, agent: false });
    if (body) body.pipe(sent);
    else sent.end();
    const [answer] = (await once(
      sent.on("error", () => {}),
      "response",
    )) as [IncomingMessage];
    if (answer.statusCode !== 200) throw new Error(`workerd answered ${answer.statusCode}`);
    return answer;
  };
  const failure = await Promise.race([once(child.stdio[3] as Readable, "data"), ended])
    .then(() => work(send))
    .catch((error: Error) => error);
  child.kill("SIGKILL");
  await Promise.all([ended, rm(sockets, { recursive: true })]);
  if (failure && isDiskFull(folder)) throw diskFull();
  return failure ? `${failure.message}. ${await complaints}` : undefined;
}

/** `failed` is told of an object that could not be moved, and throws unless the rest are to go on. */
async function forEach(
  folder: string,
  objects: ObjectName[],
  move: (send: Send, object: ObjectName) => Promise<void>,
  failed: (object: ObjectName, complaint: string) => Promise<void>,
): Promise<void> {
  for (let at = 0; at < objects.length; ) {
    const complaint = await withWorkerd(folder, async (send) => {
      for (const object of objects.slice(at, at + objectsPerProcess)) {
        await move(send, object);
        at++;
      }
    });
    if (complaint) await failed(objects[at++] as ObjectName, complaint);
  }
}

const briefly = (complaint: string): string => complaint.replace(/\s+/g, " ").slice(0, 400);

/** Resolves with the names of those that are damaged. */
export async function dumpObjects(from: string, into: string, objects: ObjectName[]): Promise<string[]> {
  const damaged: string[] = [];
  async function dump(send: Send, object: ObjectName): Promise<void> {
    const file = fileOf(into, object);
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await pipeline(await send(object), createWriteStream(file, { mode: 0o600 }));
    if ((await stat(file)).size === 0) await rm(file);
  }
  await forEach(from, objects, dump, async (object, complaint) => {
    if (!saysCorrupt(complaint)) throw new RoostError("internal", `${object.name} was not read: ${briefly(complaint)}`);
    await rm(fileOf(into, object), { force: true });
    damaged.push(object.name);
  });
  return damaged;
}

/** Resolves with those that have timers. */
export async function loadObjects(from: string, into: string, objects: ObjectName[]): Promise<ObjectName[]> {
  const timed: ObjectName[] = [];
  async function load(send: Send, object: ObjectName): Promise<void> {
    if (await json(await send(object, createReadStream(fileOf(from, object))))) timed.push(object);
  }
  await forEach(into, objects, load, async ({ name }, complaint) => {
    throw new RoostError(
      "invalid_request",
      `${name} cannot be restored, so nothing was changed: ${briefly(complaint)}`,
    );
  });
  return timed;
}
