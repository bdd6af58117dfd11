import { expect, test, vi } from "vitest";
import { reportFirstRun } from "../../cli/models/index.ts";
import { recommend } from "../../native-host/models/recommendations.ts";
import { ggufBytes, openLibrary, untilPartial } from "./library.ts";
import { interruptOnce, rangesAsked, scriptedHub } from "./scripted-hub.ts";
import { tinyModelFiles, writeFiles } from "./tiny-models.ts";

const bytes = await ggufBytes();
const everything = () => ({
  ...Object.fromEntries(recommend([], 0).map(({ source }) => [source, { "model-Q4_K_M.gguf": bytes }])),
  "org/Mine": { "mine.gguf": bytes },
});

/** Runs first run to its end, and returns what `roost serve` would have printed. */
async function firstRun({ models }, download = true) {
  using printed = vi.spyOn(console, "error").mockImplementation(() => {});
  using _progress = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  models.firstRun({ download });
  await reportFirstRun(models, new AbortController().signal);
  return printed.mock.calls.flat();
}

async function stuckInDownload() {
  const hub = await scriptedHub(everything());
  interruptOnce(hub, bytes, 5000, "hang");
  const library = openLibrary({ hub });
  library.models.firstRun({ download: true });
  await untilPartial(library.folder, 5000);
  return { hub, ...library, download: (await library.models.setup({})).downloads[0] };
}

test.each([
  [64, "qwen3-30b-a3b-instruct-2507"],
  [16, "qwen3-8b"],
  [8, "qwen3-4b-instruct-2507"],
  [2, "smollm2-135m-instruct"],
])("a machine with %i GiB gets %s, and is told the size and how to pick another", async (gibibytes, id) => {
  const library = openLibrary({ hub: await scriptedHub(everything()), memory: gibibytes * 2 ** 30 * 0.95 });
  expect((await firstRun(library))[0]).toMatch(/^Roost chose .* \(17 kB\).*roost pull/);
  expect(await library.ids()).toEqual([id]);
});

test("each refusal is told, down to the last model, which is labelled as too small", async () => {
  const hub = await scriptedHub({ "HuggingFaceTB/SmolLM2-135M-Instruct": tinyModelFiles("llama3") });
  expect(await firstRun(openLibrary({ hub, memory: 8e9 }))).toEqual([
    expect.stringMatching(/^Skipped Qwen3 4B Instruct: .*401/),
    expect.stringMatching(/^Skipped Qwen3 1.7B likewise/),
    expect.stringMatching(/^Roost chose SmolLM2/),
    expect.stringMatching(
      /^smollm2-135m-instruct .* is ready.\nThis model is too small.* could not be fetched.*roost search.*roost providers add/,
    ),
  ]);
});

test.each([
  ["no connection", ({ response }) => response.destroy(), "Cannot reach"],
  ["an outage", ({ response }) => response.writeHead(503).end(), "503"],
])("%s gives one notice that says what to do", async (_name, fault, cause) => {
  const hub = Object.assign(await scriptedHub(), { intercept: fault });
  const library = openLibrary({ hub });
  expect(await firstRun(library)).toEqual([expect.stringMatching(`${cause}.*roost pull`)]);
  expect(hub.requests).toHaveLength(1);
  expect((await library.models.setup({})).first_run).toBe("needs_model");
});

test("nothing is fetched with --no-download, or when a model is there", async () => {
  const hub = await scriptedHub(everything());
  const library = openLibrary({ hub });
  expect(await firstRun(library, false)).toEqual([expect.stringContaining("There is no model yet")]);
  writeFiles(library.folder, { "mine.gguf": bytes });
  expect(await firstRun(library)).toEqual([expect.stringMatching(/^mine .* is ready/)]);
  expect(hub.requests).toEqual([]);
});

test("a request during the download is told to wait, and the next start resumes it", async () => {
  const { models, hub, folder, download } = await stuckInDownload();
  for (const id of [undefined, "qwen3-8b"])
    await expect(models.find({ id })).rejects.toMatchObject({ code: "model_downloading" });
  await expect(models.find({ id: "other" })).rejects.toMatchObject({ code: "model_not_found" });
  expect((await models.pull({ source: "qwen/qwen3-8b-gguf" })).id).toBe(download.id);
  await models.close();
  expect((await firstRun(openLibrary({ hub, folder }))).at(-1)).toMatch(/^qwen3-8b .* is ready/);
  expect(rangesAsked(hub)).toEqual([undefined, "bytes=5000-"]);
});

test("cancelling the download does not start the next one", async () => {
  const { models, download } = await stuckInDownload();
  await models.cancelDownload(download);
  await expect
    .poll(() => models.setup({}))
    .toMatchObject({ first_run: "needs_model", downloads: [{ state: "cancelled" }] });
});

test("pulling another model replaces the choice, but a mistyped one does not", async () => {
  const { models, pull, follow, download, ids } = await stuckInDownload();
  await pull("org/Mistyped");
  expect((await models.setup({})).downloads[0].state).toBe("downloading");
  await pull("org/Mine");
  expect(await follow(download)).toMatchObject({ state: "cancelled" });
  expect(await ids()).toEqual(["mine"]);
});
