import { statSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { afterAll } from "vitest";
import type { LocalModel } from "../../contracts/local-models.ts";
import type { FinishChunk, ModelChunk, ModelMessage, ModelRequest } from "../../contracts/model-port.ts";
import { createEngine } from "../../native-host/engine/index.ts";
import { temporaryFolder } from "../support/folders.ts";

const engines: { close(): Promise<void> }[] = [];
afterAll(() => Promise.all(engines.map((engine) => engine.close())));

export const user = (text: string): ModelMessage => ({ role: "user", parts: [{ type: "text", text }] });
export const assistant = (text: string): ModelMessage => ({ role: "assistant", parts: [{ type: "text", text }] });

export async function collect(stream: AsyncIterable<ModelChunk>) {
  const chunks = await Array.fromAsync(stream);
  const text = chunks.map((chunk) => (chunk.type === "text" ? chunk.text : "")).join("");
  const calls = chunks
    .filter((chunk) => chunk.type === "tool_call_start")
    .map(({ id, name }) => {
      const deltas = chunks.map((chunk) =>
        chunk.type === "tool_call_delta" && chunk.id === id ? chunk.arguments : "",
      );
      return { id, name, arguments: deltas.join("") };
    });
  return { chunks, text, calls, ...(chunks.at(-1) as FinishChunk) };
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * A real engine over the given files by id. Requests go to the first of them unless they name another.
 * An id that begins with "embed" is an embedding model.
 */
export function startEngine(files: Record<string, string>, env: NodeJS.ProcessEnv = {}, folder = temporaryFolder()) {
  const home = { engineSettings: join(folder, "engine.json"), promptCache: join(folder, "prompt-cache") };
  const pids: number[] = [];
  const write = (line: string) => {
    const { msg, child_pid } = JSON.parse(line);
    if (msg === "started") pids.push(child_pid);
  };
  const engine = createEngine({
    findModel: async (id) =>
      ({
        id,
        path: files[id],
        size_bytes: statSync(files[id]).size,
        kind: id.startsWith("embed") ? "embedding" : "chat",
      }) as LocalModel,
    home,
    env: { ...process.env, ROOST_THREADS: "1", ROOST_CONTEXT_SIZE: "2048", ...env },
    log: pino({}, { write }),
  });
  engines.push(engine);
  const model = Object.keys(files)[0] as string;

  const stream = (prompt: string | ModelMessage[], options: Partial<ModelRequest> = {}, signal?: AbortSignal) => {
    const messages = typeof prompt === "string" ? [user(prompt)] : prompt;
    return engine.generate({ model, messages, temperature: 0, max_tokens: 12, ...options }, signal);
  };
  const ask = (...request: Parameters<typeof stream>) => collect(stream(...request));
  /** Reads up to the first chunk of a type, and returns the rest of the stream. */
  const readUntil = async (type: ModelChunk["type"], ...request: Parameters<typeof stream>) => {
    const iterator = stream(...request)[Symbol.asyncIterator]();
    for (let next = await iterator.next(); next.value.type !== type; next = await iterator.next());
    return { [Symbol.asyncIterator]: () => iterator };
  };
  return { engine, home, pids, stream, ask, readUntil };
}
