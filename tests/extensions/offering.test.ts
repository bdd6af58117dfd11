import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { projectRoot, temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { eventually, runRoost, startRoost } from "../support/roost.ts";
import { call, followScript, script } from "../support/script.ts";

let roost = await startRoost();
const folder = temporaryFolder();
const { key } = await roost.api("POST", "/keys", { name: "editor", scopes: ["mcp"] });
const withKey = { authorization: `Bearer ${key}` };
const expose = (change) => roost.api("PATCH", "/mcp/exposure", change);
const plain = (name, given, more, headers) =>
  roost.api("POST", "/mcp/call", { name, arguments: given, ...more }, { ...withKey, ...headers });
const textOf = ({ content }) => content[0].text;
const waiting = async () => (await roost.api("GET", "/approvals")).data;
const answer = ({ session_id, id }, decision) =>
  roost.api("POST", `/sessions/${session_id}/approvals/${id}`, { decision });

async function connect(
  transport = new StreamableHTTPClientTransport(new URL("/mcp", roost.url), { requestInit: { headers: withKey } }),
) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

test("with no model at all, a client searches memory, and reaches nothing that is not offered", async () => {
  await roost.api("POST", "/memory/entries", { agent_id: "default", text: "My hives stand behind the barn." });
  const client = await connect();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["search_memory", "ask_agent", "get_result"]);
  expect((await roost.api("GET", "/mcp/tools")).data).toEqual(tools);
  expect(textOf(await client.callTool({ name: "search_memory", arguments: { query: "hives" } }))).toContain(
    "behind the barn",
  );
  expect(await plain("search_memory", { query: 7 })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("query") }],
  });
  for (const name of ["shell_run", "capabilities_call"])
    await expect(client.callTool({ name, arguments: {} })).rejects.toThrow(/-32602.*does not offer/);
  await expect(expose({ tools: ["capabilities_call"] })).rejects.toThrow(/no tool .*capabilities_call/);

  await roost.api("PATCH", "/settings", { memory: { remote_models: false } });
  expect(textOf(await plain("search_memory", { query: "hives" }))).toBe("Memory is kept from remote models.");
  const { data: chats } = await roost.api("GET", "/sessions?source=mcp");
  expect(chats).toMatchObject([{ title: "Calls over MCP from editor" }]);
  expect(
    (await roost.api("POST", "/memory/search", { agent_id: "default", query: "search_memory", scope: "transcript" }))
      .data,
  ).toEqual([]);
});

test("only the owner and keys with its scope get in, and such a key opens nothing else", async () => {
  const { key: other } = await roost.api("POST", "/keys", { name: "models only" });
  const status = async (method, path, headers) =>
    (await roost.request(method, path, method === "GET" ? undefined : {}, headers)).status;
  const nobody = { authorization: "" };
  expect([
    await status("GET", "/mcp/health", nobody),
    await status("GET", "/mcp/tools", nobody),
    await status("POST", "/mcp", nobody),
    await status("POST", "/mcp/call", { authorization: `Bearer ${other}` }),
    await status("POST", "/mcp", { origin: "https://elsewhere.example" }),
    await status("GET", "/sessions", withKey),
    await status("PATCH", "/mcp/exposure", withKey),
    await status("GET", "/mcp", withKey),
  ]).toEqual([200, 401, 401, 403, 403, 403, 403, 405]);
});

test("a command waits for the owner, outlives a kill, runs once, and is on record", async () => {
  const agent = await roost.api("POST", "/agents", { name: "Builder", working_folder: folder, denied: ["rm"] });
  await expose({ agent_id: agent.id, tools: ["shell_run", "file_read"] });
  expect(textOf(await plain("shell_run", { command: "rm a" }))).toContain('denied "rm"');
  expect((await plain("file_read", { path: join(roost.home, "token") })).isError).toBe(true);
  const long = textOf(
    await plain("shell_run", { command: "cat numbers" }, writeFileSync(join(folder, "numbers"), "1234\n".repeat(4000))),
  );
  expect(long.match(/1234/g)).toHaveLength(4000);

  const append = () =>
    plain("shell_run", { command: "echo one >> log" }, { wait_seconds: 0 }, { "idempotency-key": "k" });
  const ticket = (await append())._meta["roost/ticket"];
  await eventually(async () => (await waiting())[0]);
  roost = await roost.restart("SIGKILL");
  expect(textOf(await append())).toMatch(/^Not finished. It waits for the owner to approve shell_run/);
  await answer((await waiting())[0], "allow");
  expect(await plain("get_result", { ticket })).toMatchObject({ isError: false, _meta: { "roost/finished": true } });
  expect((await append())._meta).toEqual({ "roost/ticket": ticket, "roost/finished": true });
  expect(readFileSync(join(folder, "log"), "utf8")).toBe("one\n");
  await expect
    .poll(async () => (await roost.api("GET", "/activity?kind=tool")).data[0])
    .toMatchObject({ name: "shell_run", outcome: "succeeded", detail: "echo one >> log", agent_id: agent.id });
});

test("a client hears that its call waits, is not held up by it, and can withdraw it", async () => {
  const client = await connect();
  const heard = [];
  const stop = new AbortController();
  const options = { signal: stop.signal, onprogress: ({ message }) => heard.push(message) };
  const touching = client
    .callTool({ name: "shell_run", arguments: { command: "touch never" } }, undefined, options)
    .catch(String);
  await eventually(() => heard.some((message) => message.includes("waits for the owner")));
  expect(textOf(await client.callTool({ name: "file_read", arguments: { path: "log" } }))).toContain("one");
  stop.abort("Enough");
  expect(await touching).toContain("Enough");
  await expect.poll(waiting).toEqual([]);
});

test("calls that arrive together do not wait for each other's approval, and a ninth is refused", async () => {
  const touch = (_, at) => plain("shell_run", { command: `touch ${at}` }, { wait_seconds: 0 });
  const results = await Promise.all(Array.from({ length: 9 }, touch));
  expect(results.filter(({ isError }) => isError).map(textOf)).toEqual([expect.stringMatching(/^8 calls are running/)]);
  await expect.poll(waiting).toHaveLength(8);
});

test(
  "`roost mcp` asks an agent over stdio, remembers a conversation, and says when Roost is down",
  thorough,
  async () => {
    const { model, requests } = await addProvider(roost, followScript);
    await roost.api("PATCH", "/agents/default", { model });
    const listing = await runRoost(["mcp", "expose", "--tools", "none", "--ask", "roost"], roost);
    expect(listing.stdout).toMatch(/May ask +Roost\nTools +none/);
    const env = { ROOST_HOME: roost.home, ROOST_KEY: key };
    const client = await connect(
      new StdioClientTransport({ command: process.execPath, args: [join(projectRoot, "bin/roost.js"), "mcp"], env }),
    );
    const ask = (given) => client.callTool({ name: "ask_agent", arguments: given });
    const question = call("clarify", { question: "Which?", options: ["Thick", "Thin"] });
    expect(textOf(await ask({ message: script(question) }))).toBe("Which?\n- Thick\n- Thin");
    expect(textOf(await ask({ message: script("Leeks"), conversation: "soup" }))).toBe("Leeks");
    expect(textOf(await ask({ message: script("Barley"), conversation: "soup" }))).toBe("Barley");
    expect(requests.at(-1).body.messages.filter(({ role }) => role === "assistant")).toMatchObject([
      { content: "Leeks" },
    ]);
    expect(await ask({ message: "Hello", agent: "Builder" })).toMatchObject({ isError: true });
    await roost.stop();
    await expect(client.listTools()).rejects.toThrow("Start it with `roost serve`");
  },
);
