import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { GGMLQuantizationType } from "@huggingface/gguf";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RoostError } from "../../contracts/errors.ts";
import { inspectGguf } from "../../native-host/models/gguf/inspect.ts";
import { field, writeGguf } from "../../native-host/models/gguf/write.ts";
import { readArchive } from "../../native-host/packages/archives.ts";
import { openCommands } from "../shell/host.ts";
import { folderOf, zipOf } from "../support/archives.ts";
import { temporaryFolder } from "../support/folders.ts";
import { damaged, garbled, seed } from "./garbled.ts";

const folder = temporaryFolder();
const [file, scratch] = [join(folder, "model.gguf"), join(folder, "scratch")];
const runs = { seed, numRuns: 300, endOnFailure: true };
const files = { "a/SKILL.md": "Look around. ".repeat(9), "a/é.txt": "b" };

function unlessRefusal(error) {
  if (!(error instanceof RoostError)) throw error;
}

async function unpack(bytes) {
  writeFileSync(file, bytes);
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch);
  const paths = [...((await readArchive(file, scratch))?.tree.keys() ?? [])];
  for (const path of paths) expect(path).not.toMatch(/^\/|(^|\/)\.\.(\/|$)/);
  return paths;
}

const tar = execFileSync("tar", ["-b", "1", "-cf", "-", "a"], { cwd: folderOf(files) });

test.each([
  ["zip", zipOf(files), (bytes) => bytes],
  ["gzip", gzipSync(tar), (bytes) => bytes],
  ["tar", tar, gzipSync],
])("a damaged %s is read or clearly refused, and names nothing outside", async (_kind, whole, wrap) => {
  expect(await unpack(wrap(whole))).toContain("a/SKILL.md");
  await fc.assert(
    fc.asyncProperty(damaged(whole), (bytes) => unpack(wrap(bytes)).then(() => {}, unlessRefusal)),
    runs,
  );
});

test("a damaged GGUF has facts that can be stored, or a problem", async () => {
  const metadata = {
    "general.architecture": field.text("llama"),
    "llama.context_length": field.count(2048),
    "tokenizer.chat_template": field.text("{{ tools }}"),
  };
  const tensor = { name: "a", type: GGMLQuantizationType.F32, dimensions: [2, 2], bytes: () => [new Uint8Array(16)] };
  await writeGguf(file, metadata, [tensor], () => {});
  expect(await inspectGguf([file])).toMatchObject({ facts: { parameters: 4 } });
  await fc.assert(
    fc.asyncProperty(damaged(readFileSync(file)), async (bytes) => {
      writeFileSync(file, bytes);
      const { facts, problem } = await inspectGguf([file]);
      if (facts) expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
      else expect(problem).toMatch(/^model\.gguf \w/);
    }),
    runs,
  );
});

test("a garbled command line is judged or clearly refused", async () => {
  const host = openCommands();
  const lines = [
    `cd sub && grep -rn "a $(cat 'b c')" . | head -3 > out 2>&1; A=1 ls -la ~/{a,b}*`,
    "for f in $((1+2)) `ls`; do if [[ -f $f ]]; then sed -n 1p <(cat $f); fi; done <<EOF\n$a\nEOF",
  ];
  await fc.assert(
    fc.asyncProperty(garbled(lines), (command) => host.judge({ folder, command }).then(() => {}, unlessRefusal)),
    runs,
  );
});
