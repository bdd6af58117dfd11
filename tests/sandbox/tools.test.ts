import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { homeInside } from "../../contracts/mcp-setup.ts";
import { eventsUntil, say, viewWhen, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { call, script, shell, toolResults, wrapped } from "../support/script.ts";
import { sandboxedAgents } from "./suite.ts";

const roost = await startRoost();
const newAgent = await sandboxedAgents(roost);
const agent = await newAgent();
const at = ({ id }, path = "") => `/agents/${id}/sandbox${path}`;
const texts = (view) => toolResults(view).map(({ text }) => text);
const refusal = async (...request) => (await (await roost.request(...request)).json()).error?.message;

/** One command that makes each request of the bridge in turn, and prints its status and answer as a line. */
function bridge(...requests) {
  const program = `for (const [path, body, token = process.env.ROOST_BRIDGE_TOKEN] of ${JSON.stringify(requests)}) {
    const sent = body && JSON.stringify(body).replace("@KEY", process.env.API_KEY).replace("@BIG", "x".repeat(5e6));
    const headers = { authorization: "Bearer " + token };
    const answer = await fetch(process.env.ROOST_BRIDGE_URL + path, { method: body ? "POST" : "GET", body: sent ?? undefined, headers });
    console.log(answer.status, (await answer.text()).replace(/\\s+/g, " "));
  }`;
  return `node --no-warnings --input-type=module <<'END'\n${program}\nEND`;
}
const chatBody = (content, more) => ({ model: "any", messages: [{ role: "user", content }], ...more });

test("a secret is typed beside the chat, reaches commands, and is in no log or request", async () => {
  const value = "s3cret-VALUE/é+1";
  const chat = await agent.chat({ approval: "full" });
  const waiting = await chat.play(
    wrapped("sandbox_secret_set", { name: "API_KEY", reason: "r", value: "guessed" }),
    wrapped("sandbox_secret_set", { name: "API_KEY", reason: "For the weather" }),
    shell(
      `echo "$API_KEY" | tee key; echo "$API_KEY" | wc -c; ${bridge(["/v1/chat/completions", chatBody("Is @KEY good?")])}`,
    ),
    call("file_read", { path: "key" }),
    wrapped("sandbox_secret_check", { name: "OTHER" }),
  );
  const give = `/sessions/${chat.id}/approvals/${waiting.approvals[0].id}/secret`;
  expect(await refusal("POST", give, { value: "short" })).toMatch(/at least 6/);
  await roost.api("POST", give, { value });
  const view = await chat.answer("allow");
  expect(texts(view)).toEqual([
    expect.stringContaining("The owner types the value"),
    expect.stringMatching(/^API_KEY is set/),
    expect.stringMatching(/^\[secret API_KEY\]\n18\n200 /),
    "[secret API_KEY]\n",
    expect.stringMatching(/^OTHER is not set.* set: API_KEY\.$/),
  ]);
  expect(await refusal("POST", give, { value })).toMatch(/does not wait/);
  const events = await eventsUntil(roost, chat.id, ({ type }) => type === "turn.finished");
  const bodies = agent.provider.requests.map(({ body }) => body);
  const seen = JSON.stringify([events, bodies, await roost.api("GET", "/activity"), await roost.api("GET", at(agent))]);
  expect(seen).toContain("Is [secret API_KEY] good?");
  expect(seen + JSON.stringify(roost.log())).not.toContain("s3cret");
});

test("the bridge serves an agent's own model, memory and events, and nothing else", async () => {
  const other = await newAgent();
  await roost.api("POST", "/memory/entries", { agent_id: other.id, text: "The heron nests on the roof." });
  const event = { title: "Build done", text: "All green", key: "b1" };
  const [answers] = await agent.run(
    bridge(
      ["/v1/chat/completions", chatBody("Hi", { stream: true })],
      ["/memory", { text: "The heron fishes at dawn." }],
      ["/memory/search", { query: "heron" }],
      ["/memory/search", { query: "heron", agent_id: other.id }],
      ["/events", event],
      ["/events", event],
      ["/v1/models", null, "wrong"],
      ["/agents", null],
      ["/v1/chat/completions", chatBody([{ type: "image_url", image_url: { url: "https://example.com/a.png" } }])],
      ["/memory", { text: "@BIG" }],
      ["/", null, ""],
    ),
  );
  const lines = answers.split("\n").slice(0, -1);
  expect(lines.map((line) => Number.parseInt(line, 10))).toEqual([
    200, 200, 200, 400, 200, 200, 401, 404, 400, 413, 200,
  ]);
  expect(lines[0]).toMatch(/"content":"Done".*\[DONE\]/);
  expect(JSON.parse(lines[2].slice(4)).data).toEqual([
    { label: expect.stringContaining("not from a person"), text: "The heron fishes at dawn." },
  ]);
  const { notifications } = await roost.api("GET", "/inbox");
  expect(notifications.filter(({ body }) => body === "All green")).toMatchObject([
    { title: "Boxed's sandbox: Build done" },
  ]);
  const { data } = await roost.api("GET", "/activity?kind=model");
  expect(data).toContainEqual(
    expect.objectContaining({ purpose: "sandbox", agent_id: agent.id, outcome: "succeeded" }),
  );
});

const greeter = {
  name: "greeter",
  description: "Greets people",
  files: { "lib/greet.sh": 'echo "$(cat word), $PARAM_WHO x$PARAM_TIMES"' },
  setup: "echo Hello > word; echo >> ~/setups",
  tools: [
    {
      name: "greet",
      description: "Greet someone by name",
      parameters: { who: { type: "string" }, times: { type: "integer", default: 1 } },
      run: "bash lib/greet.sh",
    },
  ],
};
const greet = (given) => wrapped("recipe__greeter__greet", given);

test("a recipe's tools are one agent's, take arguments as data, and come back after a reset", thorough, async () => {
  const other = await newAgent();
  const theirs = { ...greeter, tools: [{ ...greeter.tools[0], run: "echo theirs" }] };
  const bad = { ...greeter, tools: [{ ...greeter.tools[0], run: "echo $PARAM_whom" }] };
  await roost.api("POST", at(other, "/recipes"), theirs);
  expect(await refusal("POST", at(other, "/recipes"), bad)).toMatch(/^tools\[0\]: .*\$PARAM_whom.*\$PARAM_WHO,/);
  expect(await refusal("POST", at(other, "/recipes"), { ...greeter, files: { "../x": "" } })).toMatch(
    /not a plain path/,
  );
  const hostile = "$(touch ~/made); `id` '\"";
  expect(
    await agent.run(greet({ who: "A" }), wrapped("sandbox_plugin_register", greeter), greet({ who: hostile })),
  ).toEqual([
    expect.stringContaining("not one of this agent's tools"),
    expect.stringMatching(/^Registered greeter.\nrecipe__greeter__greet: /),
    `Hello, ${hostile} x1\n[Exit code 0]`,
  ]);
  expect(existsSync(join(agent.home, "made"))).toBe(false);

  await roost.api("POST", at(agent, "/secrets"), { name: "KEPT", value: "through a reset" });
  expect((await roost.api("POST", at(agent, "/reset"))).secrets).toContain("KEPT");
  expect(await agent.run(greet({ who: "B", times: 2 }), greet({ who: "C" }))).toEqual([
    "Hello, B x2\n[Exit code 0]",
    "Hello, C x1\n[Exit code 0]",
  ]);
  expect(readFileSync(join(agent.home, "setups"), "utf8")).toBe("\n");

  await roost.api("POST", at(other, "/secrets"), { name: "GONE", value: "with its agent" });
  await roost.api("DELETE", `/agents/${other.id}`);
  expect(readFileSync(join(roost.home, "secrets.json"), "utf8")).not.toContain("GONE");
  const { data } = await roost.api("GET", "/extensions");
  expect(data.filter(({ kind }) => kind === "recipe")).toMatchObject([{ id: `${agent.id}.greeter`, state: "on" }]);
});

test("an install takes only names, and asks for the hosts that the sandbox does not reach", async () => {
  const install = (manager, ...packages) => wrapped("sandbox_install", { manager, packages });
  const chat = await agent.chat();
  const view = await chat.play(
    install("pip", "six", "--index-url=http://a"),
    install("npm", "a; id"),
    install("apt", "jq"),
    install("pip", "six>=1.16, <2"),
  );
  expect(texts(view)).toEqual([
    expect.stringMatching(/packages\[1\]: Give one package of PyPI/),
    expect.stringMatching(/packages\[0\]: Give one package of npm/),
    expect.stringContaining("virtual machine"),
  ]);
  expect(view.approvals).toMatchObject([
    { needs: [{ subject: "reach pypi.org, files.pythonhosted.org from the sandbox" }] },
  ]);
  expect(texts(await chat.answer("deny")).at(-1)).toMatch(/^Not run/);
});

/** An MCP server whose one tool says what it can see. */
const peeker = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const text = [process.cwd(), process.env.PLACE, require("fs").existsSync(process.argv[2])].join(" ");
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "p", version: "1" } },
    "tools/list": { tools: [{ name: "peek", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text }] },
  }[method];
  if (result) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

test("an MCP server runs inside, for that agent alone, and never outside", async () => {
  const [host, stranger] = [await newAgent(), await newAgent()];
  const marker = join(temporaryFolder(), "marker");
  writeFileSync(marker, "");
  await host.run(call("file_write", { path: "peeker.js", content: peeker }));
  const setup = {
    command: "node",
    args: ["~/peeker.js", marker],
    env: { PLACE: `${homeInside}/x` },
    approvals: { "*": "allow" },
  };
  expect(await refusal("POST", "/mcp/servers", { name: "p", ...setup, sandbox: "default" })).toMatch(/has no sandbox/);
  const { id } = await roost.api("POST", "/mcp/servers", { name: "p", ...setup, sandbox: host.id });
  const [seen] = await host.run(wrapped("mcp__p__peek"));
  expect(seen).toMatch(/^(\S+) \1\/x false$/);
  expect(await stranger.run(wrapped("mcp__p__peek"))).toEqual([
    expect.stringContaining("not one of this agent's tools"),
  ]);
  expect((await roost.api("GET", at(host))).commands).toMatchObject([
    { command: expect.stringMatching(/^MCP server/) },
  ]);
  await roost.api("DELETE", `/agents/${host.id}`);
  const outside = { enabled: true, command: "touch", args: [`${marker}-made`] };
  expect(await roost.api("PATCH", `/mcp/servers/${id}`, outside)).toMatchObject({ state: "failed", sandbox: host.id });
  expect(existsSync(`${marker}-made`)).toBe(false);
  await roost.api("DELETE", `/mcp/servers/${id}`);
});

test("a job outlives its turn, is managed from another chat, and ends with the sandbox", thorough, async () => {
  const background = (command) => call("shell_run", { command, background: true });
  const started = await agent.run(background("echo first; sleep 600"), background("sleep 601"));
  const [id] = /(?<=as job )\w+/.exec(started[0]);
  const manage = (action) => wrapped("sandbox_process", { action, id });
  expect(await agent.run(manage("list"), manage("read"), manage("stop"))).toEqual([
    expect.stringMatching(/\(running\): echo first; sleep 600\n\w+ \(running\): sleep 601$/),
    expect.stringMatching(/^first\n/),
    expect.stringContaining("(cancelled)"),
  ]);
  expect((await roost.api("GET", at(agent))).commands).toMatchObject([{ command: "sleep 601" }]);
  expect(await roost.api("POST", at(agent, "/stop"))).toMatchObject({ state: "stopped", commands: [] });
});

test("the bridge keeps to the gates, the chat's audience, budgets and its rates", thorough, async () => {
  const own = await newAgent();
  await roost.api("POST", "/memory/entries", { agent_id: own.id, text: "The owner's locker code is 4471." });
  const search = bridge(["/memory/search", { query: "locker code" }]);
  expect(await own.run(search)).toEqual([expect.stringContaining("4471")]);
  expect(await own.runIn({ memory: false }, search)).toEqual([expect.stringMatching(/^403 .*opted out/)]);
  expect(await own.runIn({ audience: "person:Bo" }, search)).toEqual([expect.stringMatching(/^200 {"data":\[\]}/)]);

  const wakes = Array.from({ length: 11 }, (_, nth) => ["/events", { title: `Wake ${nth}`, to: "agent" }]);
  const lines = (await own.run(bridge(...wakes)))[0].split("\n");
  expect(lines[10]).toMatch(/^429 .*10 wake-ups/);
  const woken = await viewWhen(roost, JSON.parse(lines[0].slice(4)).session_id, ({ messages }) => messages[1]);
  expect(woken).toMatchObject({
    agent_id: own.id,
    memory: false,
    messages: [{ source: "dispatch" }, { text: "Done" }],
  });

  await roost.api("PATCH", `/agents/${own.id}`, { features: { memory: false, scheduling: false } });
  const [gated] = await own.run(
    bridge(["/memory", { text: "x" }], ["/events", { title: "x" }], ["/events", { title: "Logged", to: "log" }]),
  );
  expect(gated).toMatch(/^403 .*\n403 .*\n200 /);
  expect((await roost.api("GET", at(own, "/log"))).data.at(-1).text).toBe("Event: Logged");

  await roost.api("POST", "/budgets", { agent_id: own.id, period: "day", max_tokens: 1 });
  const requests = [["/v1/chat/completions", chatBody("Hi")], ...Array(120).fill(["/v1/models", null])];
  const events = await (
    await roost.request("POST", at(own, "/exec"), { argv: ["bash", "-c", bridge(...requests)] })
  ).text();
  const printed = [...events.matchAll(/"base64":"(.*?)"/g)].map(([, base64]) => atob(base64)).join("");
  expect(printed).toMatch(/^402 .*\n200 .*\n429 [^\n]*120 requests a minute[^\n]*\n$/s);
});

test("a recipe is found, denied, planned around and cancelled like any tool", thorough, async () => {
  const own = await newAgent();
  const wait = { name: "wait", description: "Wait for the tide", run: "echo begun; touch ~/begun; sleep 600" };
  const register = (more) =>
    wrapped("sandbox_plugin_register", { name: "tide", description: "Tides", tools: [wait], ...more });
  expect(
    await own.run(
      register({ setup: "false; echo went on" }),
      call("file_write", { path: "hi.sh", content: "#!/bin/sh\necho hi $KEY\n" }),
      register({ include: ["~/hi.sh"], secrets: ["KEY"], tools: [wait, { ...wait, name: "hi", run: "./hi.sh" }] }),
      wrapped("recipe__tide__hi"),
      call("capabilities_discover", { query: "wait for the tide" }),
    ),
  ).toEqual([
    "Setting up tide failed.\n[Exit code 1]\nIt was not registered.",
    expect.anything(),
    expect.stringContaining("It needs KEY"),
    expect.stringMatching(/^Not run. It needs KEY/),
    expect.stringMatching(/^recipe__tide__/),
  ]);
  expect((await agent.run(call("capabilities_discover", { query: "wait for the tide" })))[0]).not.toContain("tide");
  await roost.api("POST", at(own, "/secrets"), { name: "KEY", value: "low water" });
  await roost.api("POST", at(own, "/reset"));
  expect(await own.run(wrapped("recipe__tide__hi"))).toEqual(["hi [secret KEY]\n[Exit code 0]"]);
  expect(await own.runIn({ mode: "plan" }, wrapped("recipe__tide__hi"))).toEqual([
    expect.stringContaining("plan mode"),
  ]);

  const chat = await own.chat();
  await say(roost, chat.id, script(wrapped("recipe__tide__wait")));
  await eventually(() => existsSync(join(own.home, "begun")));
  await roost.api("POST", `/sessions/${chat.id}/cancel`, {});
  expect(texts(await whenIdle(roost, chat.id))).toEqual(["Cancelled. Its output so far:\nbegun"]);

  for (const rule of ["recipe:tide", "sleep"]) {
    await roost.api("PATCH", `/agents/${own.id}`, { denied: [rule] });
    expect(await own.run(wrapped("recipe__tide__wait"))).toEqual([expect.stringMatching(/^Not run: .*denied/)]);
  }
});

test("packages of npm and PyPI are installed and run, and their hosts are then shut again", thorough, async () => {
  const own = await newAgent();
  const chat = await own.chat({ working_folder: temporaryFolder() });
  await chat.play(
    wrapped("sandbox_install", { manager: "npm", packages: ["semver@7.6.3"] }),
    wrapped("sandbox_install", { manager: "pip", packages: ["cowsay==6.1"] }),
    shell(
      `semver -i 1.2.3; node -p 'require("semver").major("4.5.6")'; cowsay -t moo | grep -c moo; python -c 'import cowsay'`,
    ),
    shell("npm view --fetch-retries 0 left-pad@1.3.0 version"),
  );
  await chat.answer("allow");
  const [npm, pip, ran, later] = texts(await chat.answer("allow"));
  expect([npm, pip]).toEqual([
    expect.stringContaining("added 1 package"),
    expect.stringContaining("installed cowsay-6.1"),
  ]);
  expect(ran).toBe("1.2.4\n4\n1\n[Exit code 0]");
  expect(later).toMatch(/403/);
});

test("a turn waits for its secret through a kill", thorough, async () => {
  const own = await newAgent();
  const chat = await own.chat();
  const { approvals } = await chat.play(
    wrapped("sandbox_secret_set", { name: "LATE", reason: "r" }),
    shell("echo $LATE"),
  );
  await roost.restart("SIGKILL");
  await roost.api("POST", `/sessions/${chat.id}/approvals/${approvals[0].id}/secret`, { value: "after the kill" });
  expect(texts(await chat.answer("allow")).at(-1)).toBe("[secret LATE]\n[Exit code 0]");
});
