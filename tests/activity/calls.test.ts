import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { ggufBytes } from "../models/library.ts";
import { scriptedHub } from "../models/scripted-hub.ts";
import { startVendor } from "../providers/vendor.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { eventually, newHome, runRoost, startRoost } from "../support/roost.ts";

let roost = await startRoost();

const messages = [{ role: "user", content: "my private question" }];
const rows = async (query = "") => (await roost.api("GET", `/activity?limit=1000&${query}`)).data.reverse();
const callsOf = async (model) => (await rows("kind=model")).filter(({ name }) => name === model);
const ask = (model, more) => roost.request("POST", "/v1/chat/completions", { model, messages, ...more });

test(
  "a pull with no server, and a search through one, leave a row for each request and redirect",
  thorough,
  async () => {
    const hub = await scriptedHub({ "org/Heron": { "heron.gguf": await ggufBytes() } });
    const options = { home: newHome(), env: { HF_ENDPOINT: hub.url } };
    expect((await runRoost(["pull", "org/Heron"], options)).code).toBe(0);
    const later = await startRoost(options);
    await later.api("GET", "/local-models/hub/search?query=private-words");
    const logged = (await later.api("GET", "/activity")).data.reverse();
    expect(logged.map(({ name, detail }) => `${name} ${detail}`)).toEqual(
      hub.requests.map(({ place, url }) => `${place === "hub" ? hub.url : hub.storeUrl} GET ${url.pathname}`),
    );
    expect(logged.slice(-2)).toMatchObject([
      { name: hub.storeUrl, purpose: "download" },
      { kind: "request", purpose: "search", locality: "local" },
    ]);
  },
);

test("each model API leaves one row for the call, and its request is on record before it arrives", async () => {
  const before = (await rows("kind=request")).length;
  const onRecord = [];
  const script = async () => {
    onRecord.push((await rows("kind=request")).length - before);
    return ["Hi"];
  };
  const { model } = await addProvider(roost, script, { api_key: "sk-private-0123456789" });
  await (await ask(model)).text();
  await roost.api("POST", "/v1/responses", { model, input: messages, store: false });
  await roost.api("POST", "/v1/messages", { model, messages, max_tokens: 9 });
  await roost.api("POST", "/api/chat", { model, messages, stream: false });
  expect(onRecord).toEqual([1, 2, 3, 4]);
  const usage = { input_tokens: 11, cached_tokens: 3, output_tokens: 7, cost_usd: 0 };
  const row = { outcome: "succeeded", locality: "local", purpose: "api", caller: "owner", ...usage };
  expect(await callsOf(model)).toMatchObject([row, row, row, row]);
  expect(JSON.stringify(await rows())).not.toContain("private");
  expect(await (await roost.request("GET", "/activity/export?content=true")).text()).not.toContain("sk-private");
});

test("prices come from the provider's list or from the owner, for checks and embeddings too", async () => {
  const data = [
    { id: "model", pricing: { prompt: "0.000004", completion: "0.00001", input_cache_read: "0.000001" } },
    { id: "auto", pricing: { prompt: "-1", completion: "-1" } },
  ];
  const { base_url } = await startVendor(({ path }) => {
    if (path.endsWith("/models")) return { json: { data } };
    if (path.endsWith("/embeddings")) return { json: { data: [{ embedding: [1] }], usage: { prompt_tokens: 500 } } };
  });
  await roost.api("POST", "/providers", { id: "dear", protocol: "openai-chat", base_url, api_key: "sk-0123456789" });
  await roost.api("POST", "/providers/dear/check");
  const listed = (await roost.api("GET", "/providers/dear/models")).data.map(({ prices }) => prices);
  expect(listed).toEqual([{ input: 4, output: 10, cached: 1 }, undefined]);

  const price = (...args) => runRoost(["providers", "price", "dear/model", ...args], roost);
  expect((await price("--input", "2")).stderr).toContain("output: This field is required");
  expect((await price("--input", "2", "--output", "0")).code).toBe(0);
  await roost.api("POST", "/v1/embeddings", { model: "dear/model", input: "a" });
  expect(await callsOf("dear/model")).toMatchObject([
    { purpose: "check", cost_usd: 0.00031 },
    { purpose: "api", input_tokens: 500, cost_usd: 0.001 },
  ]);
});

test("a call that fails, is given up, or is cut short by a kill has one row that says so", async () => {
  const script = async function* (_body, { closed }) {
    if (requests.length === 1) return yield { status: 400, error: "my private question is bad" };
    yield "Hi";
    await closed;
  };
  const { model, requests } = await addProvider(roost, script, { id: "shaky" });
  await roost.api("PATCH", "/providers/shaky/models/model", { prices: { input: 1, output: 1 } });
  const count = (wanted) => eventually(async () => (await callsOf(model).catch(() => [])).length === wanted);
  await ask(model);
  await (await ask(model, { stream: true })).body.cancel();
  await count(2);
  const held = [await ask(model, { stream: true })];
  process.kill(roost.childPid("workerd"), "SIGKILL");
  await count(3);
  held.push(await ask(model, { stream: true }));
  roost = await roost.restart("SIGKILL");
  await Promise.allSettled(held.map((response) => response.text()));
  expect(await callsOf(model)).toMatchObject([
    { outcome: "failed", error: "invalid_request", detail: null, cost_usd: null },
    { outcome: "cancelled", cost_usd: null },
    { outcome: "interrupted", cost_usd: null },
    { outcome: "interrupted", cost_usd: null },
  ]);
});

test("pages, filters, totals and the export agree, and the documented recipe gives each hash", async () => {
  const all = await rows();
  const paged = [];
  for (let page = { next: 1e9 }; page.next; paged.push(...page.data)) {
    page = await roost.api("GET", `/activity?limit=7&before=${page.next}`);
  }
  expect(paged.reverse()).toEqual(all);
  const { at } = all.at(-3);
  expect(await rows(`since=${at}`)).toEqual(all.filter((row) => row.at >= at));
  expect(await rows(`until=${at}`)).toEqual(all.filter((row) => row.at < at));
  expect(await rows("locality=cloud")).toEqual([]);
  expect(await roost.api("GET", "/activity/totals?kind=model")).toMatchObject({
    rows: 10,
    input_tokens: 644,
    cost_usd: 0.00131,
    unpriced_calls: 4,
  });
  expect((await roost.request("GET", "/activity?since=yesterday")).status).toBe(400);
  expect((await fetch(`${roost.url}/activity`)).status).toBe(401);

  const { stdout } = await runRoost(["activity", "export"], roost);
  const exported = stdout.trim().split("\n").map(JSON.parse);
  expect(exported).toEqual(all);
  let previous = "0".repeat(64);
  for (const { detail, salt, hash: stated, ...row } of exported) {
    const cost_usd = row.cost_usd && Math.round(row.cost_usd * 1e9);
    previous = hash("sha256", JSON.stringify(Object.values({ ...row, cost_usd, previous })));
    expect([stated, row.detail_digest]).toEqual([previous, detail && hash("sha256", salt + detail)]);
  }
  expect(await roost.api("GET", "/activity/verify")).toEqual({
    ok: true,
    rows: all.length,
    head: previous,
    problems: [],
  });
  expect((await runRoost(["activity", "--kind", "model"], roost)).stdout).toMatch(
    /dear\/model +succeeded +500\+0 +\$0.001 .*Model calls: 10\./s,
  );
});
