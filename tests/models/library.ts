import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { GGMLQuantizationType } from "@huggingface/gguf";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { field, writeGguf } from "../../native-host/models/gguf/write.ts";
import { createModelLibrary } from "../../native-host/models/index.ts";
import { temporaryFolder } from "../support/folders.ts";

/** A library in an empty folder, or in the one given, that reaches no hub but the scripted one. */
export function openLibrary({ hub = undefined, folder = temporaryFolder(), env = {}, memory = 16e9 } = {}) {
  const log = pino({ level: "silent" });
  const models = createModelLibrary({ folder, memory, log, env: { HF_ENDPOINT: hub?.url, ...env } });
  onTestFinished(() => models.close());
  const follow = async ({ id }) => (await Array.fromAsync(models.followDownload({ id }))).at(-1);
  return {
    models,
    folder,
    follow,
    pull: async (source) => follow(await models.pull({ source })),
    ids: async () => (await models.list({})).map(({ id }) => id),
    bytesOf: async (id) => readFileSync((await models.find({ id })).path),
  };
}

export function partialFiles(folder) {
  const cwd = join(folder, ".partial");
  return globSync("**/*.part", { cwd }).map((file) => join(cwd, file));
}

export function untilPartial(folder, bytes) {
  return expect
    .poll(() => partialFiles(folder).map((file) => statSync(file).size), { timeout: 30_000 })
    .toEqual([bytes]);
}

/** A well-formed GGUF with one tensor. */
export async function ggufBytes({
  architecture = "llama",
  values = 4096,
  fill = 1,
  template = "{{ messages }}",
  more = {},
} = {}) {
  const path = join(temporaryFolder(), "made.gguf");
  const metadata = {
    "general.architecture": field.text(architecture),
    "general.file_type": field.count(7),
    [`${architecture}.context_length`]: field.count(4096),
    "tokenizer.chat_template": field.text(template),
    ...more,
  };
  const bytes = () => [new Uint8Array(new Float32Array(values).fill(fill).buffer)];
  await writeGguf(
    path,
    metadata,
    [{ name: "token_embd.weight", type: GGMLQuantizationType.F32, dimensions: [values], bytes }],
    () => {},
  );
  return readFileSync(path);
}
