import { globSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { field } from "../../native-host/models/gguf/write.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { newHome, runRoost, startRoost } from "../support/roost.ts";
import { testModelFile } from "../support/test-model.ts";
import { ggufBytes, openLibrary } from "./library.ts";
import { addToHubCache, addToOllama, environmentOf } from "./other-programs.ts";
import { scriptedHub } from "./scripted-hub.ts";
import { tinyModelFiles, writeFiles } from "./tiny-models.ts";

const [one, two, three] = await Promise.all([1, 2, 3].map((fill) => ggufBytes({ fill })));
const cacheOf = (home) => join(home, ".cache/huggingface/hub");
const state = (home) => globSync("{.*,*}/**", { cwd: home }).map((path) => [path, lstatSync(join(home, path)).ctimeMs]);

test(
  "other programs' models are used where they lie, under their own names too, and never changed",
  thorough,
  async () => {
    const home = temporaryFolder();
    addToOllama(home, "llama3.2/3b", { model: one });
    addToOllama(home, "llama3.2/latest", { model: two, template: "{{ .Prompt }}" });
    addToOllama(home, "llama3.2/1b", { model: two });
    addToHubCache(cacheOf(home), "org/Heron-GGUF", { "heron-Q4_K_M.gguf": one }, "01d");
    addToHubCache(cacheOf(home), "org/Heron-GGUF", { "heron-Q4_K_M.gguf": three });
    writeFiles(join(home, ".lmstudio/models/org/Egret-GGUF"), { "egret-Q5_K_M.gguf": one });
    const before = state(home);
    expect(before.length).toBeGreaterThan(20);

    const { models, ids, bytesOf, folder } = openLibrary({ env: environmentOf(home) });
    expect((await ids()).sort()).toEqual(["egret", "heron", "llama3.2", "llama3.2:q8_0"]);
    for (const [name, bytes] of Object.entries({
      "llama3.2": two,
      "llama3.2:1b": two,
      "Llama3.2:3B": one,
      heron: three,
    })) {
      expect((await bytesOf(name)).equals(bytes), name).toBe(true);
    }
    expect(await models.find({ id: "egret" })).toMatchObject({ found_in: "lmstudio", quantization: "Q5_K_M" });
    await expect(models.remove({ id: "llama3.2:3b" })).rejects.toThrow("`ollama rm llama3.2:3b`");
    await expect(models.remove({ id: "heron" })).rejects.toThrow("belongs to Hugging Face");
    expect(state(home)).toEqual(before);
    expect(globSync("**/*.gguf", { cwd: folder })).toEqual([]);
  },
);

test("each thing that is skipped says why, and what can be done", async () => {
  const home = temporaryFolder();
  const studio = (name, files) => writeFiles(join(home, ".lmstudio/models", name), files);
  addToOllama(home, "tuned/latest", { model: one, adapter: "adapter" });
  addToOllama(home, "big/cloud", {});
  addToOllama(home, "wren/4b-mlx", { tensor: "weights" });
  addToOllama(home, "novel/latest", { model: await ggufBytes({ architecture: "not-invented-yet" }) });
  addToOllama(home, "seeing/latest", {
    model: await ggufBytes({ more: { "llama.vision.block_count": field.count(2) } }),
  });
  studio("org/Cut", { "cut.gguf": one.subarray(0, 9000), "mmproj-f16.gguf": one, "downloading_more.gguf.part": "" });
  studio("mlx-community/Wren-4B-Instruct-4bit", tinyModelFiles("qwen3", { quantization: { bits: 4 } }));
  addToHubCache(cacheOf(home), "org/Plain", tinyModelFiles("qwen3"));
  addToHubCache(cacheOf(home), "org/Speech", { "config.json": '{"model_type": "whisper"}', "model.safetensors": "x" });
  addToHubCache(cacheOf(home), "org/Tokenizer", { "tokenizer.json": "{}" });
  writeFiles(addToHubCache(cacheOf(home), "org/Arriving", {}), { "blobs/abc.incomplete": "x" });

  const { models, pull } = openLibrary({ env: environmentOf(home) });
  const found = await models.found({});
  const skipped = Object.fromEntries(found.skipped.map((skip) => [skip.name, skip]));
  expect(found.models).toEqual([]);
  expect(Object.fromEntries(found.skipped.map(({ name, reason }) => [name, reason]))).toEqual({
    "tuned:latest": "adapter",
    "big:cloud": "remote",
    "wren:4b-mlx": "mlx",
    "novel:latest": "architecture",
    "seeing:latest": "architecture",
    "org/Cut/cut.gguf": "incomplete",
    "org/Cut/mmproj-f16.gguf": "projector",
    "org/Cut/downloading_more.gguf.part": "incomplete",
    "mlx-community/Wren-4B-Instruct-4bit": "mlx",
    "org/Plain": "safetensors",
    "org/Speech": "unusable",
    "org/Arriving": "incomplete",
  });
  expect(skipped["mlx-community/Wren-4B-Instruct-4bit"].gguf_search).toBe("Wren-4B-Instruct");
  expect(await pull(skipped["org/Plain"].import_source)).toMatchObject({ state: "done", model: "plain" });
  expect((await models.setup({})).damaged).toEqual([]);
});

test("each program's own setting for its folder is followed", async () => {
  const home = temporaryFolder();
  writeFiles(home, {
    ".lmstudio-home-pointer": `${home}/studio\n`,
    "studio/settings.json": JSON.stringify({ downloadsFolder: `${home}/disk` }),
  });
  const folders = async (env) =>
    (await openLibrary({ env: { ...environmentOf(home), ...env } }).models.found({})).folders.map(({ path }) =>
      path.replace(home, ""),
    );
  expect(await folders({ OLLAMA_MODELS: `${home}/o`, HF_HOME: "~/hf" })).toEqual(["/o", "/disk", "/hf/hub"]);
  expect(await folders({ HF_HOME: "~/hf", HF_HUB_CACHE: `${home}/cache` })).toContain("/cache");
  expect(await folders({ XDG_CACHE_HOME: `${home}/x` })).toContain("/x/huggingface/hub");
  expect(await folders({ ROOST_FIND_MODELS: "0" })).toEqual([]);
});

test("Roost's own models keep their ids, and a file linked into its folder is listed once", async () => {
  const home = temporaryFolder();
  const studio = writeFiles(join(home, ".lmstudio/models/org"), { "Heron/heron.gguf": one, "Egret/egret.gguf": two });
  const { folder, ids, bytesOf } = openLibrary({ env: environmentOf(home) });
  writeFiles(folder, { "heron.gguf": three });
  symlinkSync(join(studio, "Egret/egret.gguf"), join(folder, "mine.gguf"));
  expect((await ids()).sort()).toEqual(["heron", "heron:q8_0", "mine"]);
  expect((await bytesOf("heron")).equals(three)).toBe(true);
});

test("the rest of the suite looks in no other program's folder", async () => {
  expect((await openLibrary().models.found({})).folders).toEqual([]);
  expect(JSON.parse((await runRoost(["found", "--json"], { home: newHome() })).stdout).folders).toEqual([]);
});

test("first run answers from Ollama's copy of a model, by Ollama's name, and fetches nothing", thorough, async () => {
  const home = temporaryFolder();
  addToOllama(home, "registry.ollama.ai/someone/smol/135m", { model: readFileSync(await testModelFile()) });
  const hub = await scriptedHub();
  const roost = await startRoost({ download: true, env: { ...environmentOf(home), HF_ENDPOINT: hub.url } });
  const messages = [{ role: "user", content: "Hello" }];
  const answer = await roost.api("POST", "/v1/chat/completions", {
    model: "someone/smol:135m",
    messages,
    max_tokens: 3,
    temperature: 0,
  });
  expect(answer.choices[0].message.content).toMatch(/\w/);
  expect(roost.output.stderr).toMatch(/smol \(.*found in Ollama\) is ready/);
  expect((await runRoost(["found"], { home: roost.home })).stdout).toContain("Ollama as someone/smol:135m");
  expect(hub.requests).toEqual([]);
});
