import { expect, test } from "vitest";
import { thorough } from "../support/lanes.ts";
import { newHome, runRoost } from "../support/roost.ts";
import { ggufBytes, openLibrary } from "./library.ts";
import { scriptedHub } from "./scripted-hub.ts";
import { tinyModelFiles } from "./tiny-models.ts";

const [small, medium, large] = await Promise.all([1024, 4096, 16384].map((values) => ggufBytes({ values })));
const repositories = () => ({
  "org/Heron-GGUF": {
    "heron-Q8_0.gguf": large,
    "heron-Q4_K_M.gguf": medium,
    "older/heron #1-Q4_K_M.gguf": small,
    "heron-F16-00001-of-00002.gguf": small,
    "mmproj-F16.gguf": small,
  },
  "org/Heron-Gated-GGUF": { "heron.gguf": small },
  "org/Heron-Painter-GGUF": { "heron.gguf": small },
  "org/Heron": tinyModelFiles("qwen3"),
  "mlx-community/Heron-4bit": tinyModelFiles("qwen3", { quantization: { bits: 4 } }),
});

test("a search sends the words and the token to the hub, and lists language models in GGUF", async () => {
  const hub = await scriptedHub(repositories());
  const { models } = openLibrary({ hub, env: { HF_TOKEN: "hf_scripted" } });
  await models.setup({});
  expect(hub.requests).toEqual([]);
  expect(await models.search({ query: "heron", limit: 20 })).toMatchObject([
    { repository: "org/Heron-GGUF", gated: false, parameters: 8.2e9 },
    { repository: "org/Heron-Gated-GGUF", gated: true },
  ]);
  expect(await models.search({ query: "a&limit=1#", limit: 5 })).toEqual([]);
  const { url, headers } = hub.requests.at(-1);
  expect([url.searchParams.get("search"), url.searchParams.get("limit"), headers.authorization]).toEqual([
    "a&limit=1#",
    "5",
    "Bearer hf_scripted",
  ]);

  hub.intercept = ({ response }) => response.end("<html>Sign in to this network</html>");
  await expect(models.search({ query: "heron", limit: 5 })).rejects.toThrow("HF_ENDPOINT");
});

test("each listed quantization says whether it fits, and its source pulls that very file", async () => {
  const { models, pull, bytesOf } = openLibrary({ hub: await scriptedHub(repositories()), memory: 30_000 });
  const { variants } = await models.variants({ repository: "org/Heron-GGUF" });
  expect(variants.map(({ name, fit, preferred }) => [name, fit, preferred])).toEqual([
    ["older/heron #1-Q4_K_M.gguf", "fits", false],
    ["Q4_K_M", "tight", true],
    ["Q8_0", "too_large", false],
  ]);
  for (const { source, size_bytes } of variants)
    expect(await bytesOf((await pull(source)).model)).toHaveLength(size_bytes);
});

test("`roost search` finds repositories, lists one's sizes, and points from MLX to GGUF", thorough, async () => {
  const hub = await scriptedHub(repositories());
  const search = (...args) =>
    runRoost(["search", ...args], { home: newHome(), env: { HF_ENDPOINT: hub.url, HF_TOKEN: "" } });
  expect((await search("heron", "gated")).stdout).toMatch(/org\/Heron-Gated-GGUF +8.2B +9,000 +needs HF_TOKEN/);
  expect((await search("org/Heron")).stdout).toMatch(/org\/Heron +\d+ kB +Fits/);
  expect((await search("mlx-community/Heron-4bit")).stdout).toMatch(/MLX.*\n.*roost search Heron\n/);
  expect(await search("heron", "--limit", "0")).toMatchObject({ code: 1, stderr: expect.stringContaining("limit") });
  expect(hub.requests.filter(({ path }) => path.endsWith(".safetensors"))).toEqual([]);
});
