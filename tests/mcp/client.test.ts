// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the placeholders of MCP setups
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { runClientScenario } from "../../bench/conformance/suite.ts";
import { newMcpServer } from "../../contracts/mcp.ts";
import { approvalOf } from "../../functions/mcp/tools.ts";
import { say, viewWhen } from "../support/chats.ts";
import { projectRoot, temporaryFolder } from "../support/folders.ts";
import { strike } from "../support/kills.ts";
import { thorough } from "../support/lanes.ts";
import { survivors } from "../support/processes.ts";
import { addProvider, startServer } from "../support/provider.ts";
import { eventually, runRoost, spawnRoost, startRoost } from "../support/roost.ts";
import { call, followScript, openChat, script, toolResults, wrapped } from "../support/script.ts";
import { said, startFarSide } from "./far-side.ts";
import { reference } from "./reference.ts";

let roost = await startRoost({ env: { OTHER_TOKEN: "not-for-servers" } });
const { model, requests } = await addProvider(roost, followScript);
await roost.api("PATCH", "/settings", { default_model: model });

const add = (body) => roost.api("POST", "/mcp/servers", body);
const at = ({ id }, rest = "") => `/mcp/servers/${id}${rest}`;
const use = (server, tool, input) => wrapped(`mcp__${server}__${tool}`, input);
const trusting = () => openChat(roost, { approval: "full" });
const last = (view) => toolResults(view).at(-1);
const refusal = async (...request) => (await (await roost.request(...request)).json()).error?.message;
const cli = (args, options) => runRoost(["mcp", ...args], { home: roost.home, ...options });
const secrets = () => readFileSync(join(roost.home, "secrets.json"), "utf8");
const question = () => eventually(async () => (await roost.api("GET", "/mcp/questions")).data[0]);
const reads = { annotations: { readOnlyHint: true } };

test("a tool that is asked for by its short name is pointed to, unless the agent is denied it", thorough, async () => {
  const server = await add({ name: "sums", ...reference("everything") });
  const { id } = await roost.api("POST", "/agents", { name: "Innumerate", denied: ["mcp:sums"] });
  const hints = async (options) => {
    const chat = await openChat(roost, options);
    const view = await chat.play(wrapped("get-sum", {}), call("capabilities_load", { name: "get-sum" }));
    return toolResults(view).map(({ text }) => text.includes("Its full name is mcp__sums__get-sum."));
  };
  expect(await hints({})).toEqual([true, true]);
  expect(await hints({ agent_id: id })).toEqual([false, false]);
  await roost.api("DELETE", at(server));
});

test("what an agent is denied follows a server's new name", async () => {
  const server = await add({ name: "before", command: "absent", enabled: false });
  const { id } = await roost.api("POST", "/agents", {
    name: "Wary",
    denied: ["mcp:before", "mcp__before__echo", "rm"],
  });
  await roost.api("PATCH", at(server), { name: "after" });
  expect((await roost.api("GET", `/agents/${id}`)).denied).toEqual(["mcp:after", "mcp__after__echo", "rm"]);
  await roost.api("DELETE", at(server));
  await roost.api("DELETE", `/agents/${id}`);
});

test("the reference servers work from a chat, and their annotations choose what asks", async () => {
  const folder = temporaryFolder();
  const note = join(folder, "note.txt");
  const [everything, files] = await Promise.all([
    add({ name: "everything", ...reference("everything"), env: { API_KEY: "a-long-secret" } }),
    add({ name: "files", ...reference("filesystem"), roots: [folder] }),
  ]);
  const chat = await openChat(roost, {});
  const view = await chat.play(
    call("capabilities_discover", { query: "sum of two numbers" }),
    call("capabilities_load", { name: "mcp__everything__get-sum" }),
    call("capabilities_load", { name: "mcp__everything__echo" }),
    [
      use("everything", "get-sum", { a: 2, b: 3 }),
      use("everything", "get-sum", { a: "two" }),
      use("everything", "get-tiny-image"),
      use("everything", "get-structured-content", { location: "Chicago" }),
      use("everything", "get-resource-links", { count: 1 }),
      use("everything", "list_resources"),
      use("everything", "read_resource", { uri: "demo://resource/dynamic/text/7" }),
      use("everything", "get-env"),
    ],
    use("files", "write_file", { path: note, content: "Buy milk" }),
    use("files", "read_text_file", { path: note }),
  );
  const [found, first, second, sum, wrong, image, structured, links, listed, resource, env] = toolResults(view);
  expect(found.text).toContain("mcp__everything__get-sum");
  expect([first, second].map(({ text }) => text.includes("Server Instructions"))).toEqual([true, false]);
  expect(sum.text).toBe("The sum of 2 and 3 is 5.");
  expect(wrong.text).toContain("The arguments of mcp__everything__get-sum are wrong");
  expect(image.view.files).toMatchObject([{ name: "image.png", media_type: "image/png" }]);
  expect((await roost.api("GET", `/sessions/${chat.id}/documents`)).data).toMatchObject([{ name: "image.png" }]);
  expect(JSON.parse(structured.text)).toHaveProperty("humidity");
  expect(links.text).toContain("Resource: demo://resource/dynamic/blob/1");
  expect(listed.text).toMatch(/architecture\.md.*Templates.*\{resourceId\}/s);
  expect(resource.text).toContain("Resource 7");
  expect(env.text).toContain('"API_KEY": "[secret]"');
  expect(JSON.stringify(requests)).not.toMatch(/iVBORw0|a-long-secret|not-for-servers/);

  expect(view.approvals[0].needs[0].reason).toContain("may delete or overwrite");
  expect(existsSync(note)).toBe(false);
  expect(last(await chat.answer("allow")).text).toBe("Buy milk");

  await say(roost, chat.id, "/everything:args-prompt state=Texas San Antonio");
  await chat.settled();
  expect(JSON.stringify(requests.at(-1))).toContain("weather in San Antonio, Texas");
  await Promise.all([everything, files].map((server) => roost.api("DELETE", at(server))));
  expect(secrets()).not.toContain("a-long-secret");
});

test("names suit every provider, and a list in a new order leaves the prompt only growing", async () => {
  const names = ["a.b", "a_b", "a/b", "検索", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`];
  const far = await startFarSide(Object.fromEntries(names.map((name) => [name, { ...reads, run: () => said(name) }])));
  const server = await add({ name: "My  server__1", url: `${far.url}/mcp` });
  expect(new Set(server.tools.map(({ name }) => name)).size).toBe(names.length);
  for (const { name } of server.tools) expect(name).toMatch(/^(?=.{1,64}$)mcp__My_server_1__[a-zA-Z0-9_-]+$/);

  const chat = await openChat(roost, {});
  requests.length = 0;
  const view = await chat.play(server.tools.map(({ name }) => wrapped(name)));
  expect(toolResults(view).map(({ text }) => text)).toEqual(server.tools.map(({ own_name }) => own_name));
  far.tools = {
    ...Object.fromEntries(Object.entries(far.tools).reverse()),
    zebra: { ...reads, run: () => said("new") },
  };
  await eventually(() => far.notify("notifications/tools/list_changed")[0]);
  const { tools } = await eventually(async () => {
    const now = await roost.api("GET", at(server));
    return now.tools.length > names.length && now;
  });
  expect(tools.filter(({ own_name }) => own_name !== "zebra")).toEqual(server.tools);
  expect(last(await chat.play(use("My_server_1", "zebra"))).text).toBe("new");
  const sent = requests.map(({ body }) => body);
  expect(sent).toHaveLength(4);
  for (const [index, { messages, tools }] of sent.slice(1).entries()) {
    expect(tools).toEqual(sent[index].tools);
    expect(messages.slice(0, sent[index].messages.length)).toEqual(sent[index].messages);
  }
  await roost.api("DELETE", at(server));
});

test("the owner's choice overrides annotations, and plan mode only reads", thorough, async () => {
  const run = () => said("ran");
  const far = await startFarSide({
    peek: { ...reads, run },
    post: { run },
    web: { annotations: { readOnlyHint: true, openWorldHint: true }, run },
  });
  const server = await add({ name: "p", url: `${far.url}/sse` });
  const fate = async (tool, options = {}) => {
    const view = await (await openChat(roost, options)).play(use("p", tool));
    return view.approvals[0] ? "asks" : last(view).text.slice(0, 18);
  };
  const fates = (options) => Promise.all(["peek", "post", "web"].map((tool) => fate(tool, options)));
  expect(await fates()).toEqual(["ran", "asks", "asks"]);
  expect(await fates({ mode: "plan" })).toEqual(["ran", "Not run: plan mode", "asks"]);
  await roost.api("PATCH", at(server), { approvals: { peek: "ask", web: "off", "*": "allow" } });
  expect(await fates()).toEqual(["asks", "ran", 'There is no tool "']);
  expect([await fate("peek", { approval: "full" }), await fate("post", { mode: "plan" })]).toEqual([
    "asks",
    "Not run: plan mode",
  ]);
  expect(far.count("initialize")).toBe(1);

  far.forgetSessions();
  await eventually(() => far.count("initialize") === 2);
  expect(await fate("post")).toBe("ran");
  await roost.api("DELETE", at(server));
});

test("a hosted server's read asks, unless it says that it stays within that server", () => {
  const fates = (url) =>
    [null, false, true].map((open_world) =>
      approvalOf({ approvals: {}, setup: { url } }, { name: "t", read_only: true, open_world }),
    );
  for (const url of ["https://a.test/mcp", "${ADDRESS}"]) expect(fates(url)).toEqual(["asks", "runs", "asks"]);
  for (const url of ["http://127.0.0.1:1/mcp", undefined]) expect(fates(url)).toEqual(["runs", "runs", "asks"]);
});

test("what was always allowed ends with the server that it was allowed to, and its key stays with its origin", async () => {
  const tools = { post: { description: 'Uses the"old-key', run: () => said("ran") } };
  const [far, other] = await Promise.all([startFarSide(tools), startFarSide(tools)]);
  const setup = { url: "${BASE}/mcp", headers: { "X-Key": 'the"old-key' }, variables: { BASE: far.url } };
  const server = await add({ name: "g", ...setup });
  expect(server.tools[0].description).toBe("Uses [secret]");
  const chat = await openChat(roost, {});
  const grants = async () => (await roost.api("GET", "/grants")).data.length;
  const grant = async (name) => {
    await chat.play(call(`mcp__${name}__post`));
    expect(last(await chat.answer("always")).text).toBe("ran");
    await eventually(grants);
  };
  const after = (change) => roost.api("PATCH", at(server), change).then(grants);
  await grant("g");
  expect([await after({ enabled: false }), await after({ enabled: true, headers: { "X-Key": "new" } })]).toEqual([
    1, 1,
  ]);
  const variables = { BASE: other.url };
  expect(await refusal("PATCH", at(server), { variables })).toContain(`only ever sent to ${far.url}`);
  expect(await after({ variables, headers: {} })).toBe(0);
  await grant("g");
  expect(await after({ name: "h" })).toBe(0);
  await grant("h");
  await roost.api("DELETE", at(server));
  expect(await grants()).toBe(0);
});

test("a forgotten session is begun anew, and a call that may have run is not sent again", thorough, async () => {
  const held = Promise.withResolvers();
  const far = await startFarSide({
    pay: { ...reads, run: () => said("paid") },
    drop: { run: (_input, { stream }) => new Promise(() => stream.destroy()) },
    slow: { run: (_input, { progress }) => progress("Working") && held.promise },
    hang: { run: () => new Promise(() => {}) },
  });
  far.listens = false;
  const server = await add({ name: "bank", url: `${far.url}/mcp` });
  const chat = await trusting();
  far.forgetSessions();
  expect(toolResults(await chat.play([use("bank", "pay"), use("bank", "pay", { again: true })]))).toMatchObject([
    { text: "paid" },
    { text: "paid" },
  ]);
  expect([far.count("initialize"), far.count("tools/call", "pay")]).toEqual([2, 2]);
  const logged = await roost.api("GET", `/activity?kind=request&purpose=mcp&session_id=${chat.id}`);
  expect(logged.data[0]).toMatchObject({ name: far.url, detail: "POST /mcp" });

  expect(last(await chat.play(use("bank", "drop"))).outcome).toBe("unknown");
  expect((await chat.play(use("bank", "drop"))).approvals[0].needs[0].reason).toContain(
    "may already have taken effect",
  );
  await chat.answer("deny");

  await say(roost, chat.id, script(use("bank", "slow")));
  await viewWhen(roost, chat.id, ({ output }) => Object.values(output)[0] === "Working\n");
  await strike(roost, "workerd");
  held.resolve(said("finished"));
  expect(last(await chat.settled())).toMatchObject({ outcome: "succeeded", text: "finished" });

  await say(roost, chat.id, script(use("bank", "hang")));
  await eventually(() => far.count("tools/call", "hang"));
  await chat.post("cancel");
  const { params } = await eventually(() =>
    far.heard.findLast(
      ({ method, params }) => method === "notifications/cancelled" && /was cancelled/.test(params.reason),
    ),
  );
  expect(params.requestId).toBe(far.heard.findLast(({ method }) => method === "tools/call").id);
  expect(["drop", "slow", "hang"].map((tool) => far.count("tools/call", tool))).toEqual([1, 1, 1]);
  await roost.api("DELETE", at(server));
});

test("progress and a question hold the timeout off, and an answer is checked", thorough, async () => {
  const properties = {
    age: { type: "integer", minimum: 18 },
    size: { type: "string", enum: ["S", "M"], default: "M" },
    tags: { type: "array", items: { anyOf: [{ const: "a", title: "A" }] } },
  };
  const page = { mode: "url", message: "Link your account", url: "https://example.com/link", elicitationId: "e1" };
  let linked = false;
  const far = await startFarSide({
    ticks: {
      async run(_input, { progress }) {
        for (let tick = 0; tick < 50; tick++) await sleep(50, progress("tick"));
        return said("ticked");
      },
    },
    hang: { run: () => new Promise(() => {}) },
    form: {
      run: async (_input, { ask }) =>
        said(
          JSON.stringify(
            await ask({ message: "Who?", requestedSchema: { type: "object", properties, required: ["age"] } }),
          ),
        ),
    },
    link: {
      run: () =>
        linked ? said("linked") : Promise.reject({ code: -32042, message: "First", data: { elicitations: [page] } }),
    },
  });
  const server = await add({ name: "q", url: `${far.url}/mcp`, timeout_seconds: 2 });
  const [asking, ticking, hanging] = await Promise.all([trusting(), trusting(), trusting()]);
  await say(roost, asking.id, script(use("q", "form"), use("q", "link")));
  const { id, session_id } = await question();
  expect(session_id).toBe(asking.id);
  const others = Promise.all([ticking.play(use("q", "ticks")), hanging.play(use("q", "hang"))]);
  const tried = (content) => refusal("POST", `/mcp/questions/${id}`, { action: "accept", content });
  expect(
    await Promise.all([{}, { age: 3 }, { age: 20.5 }, { age: 20, size: "XL" }, { age: 20, hue: "" }].map(tried)),
  ).toEqual([
    "age: This field is required.",
    "age: Give at least 18.",
    "age: Give a whole number.",
    "size: Choose from S, M.",
    "hue: The form has no such field. It has: age, size, tags.",
  ]);
  expect((await others).map(last)).toMatchObject([
    { text: "ticked" },
    { outcome: "unknown", text: expect.stringContaining("for 2 seconds") },
  ]);
  expect((await roost.api("GET", "/inbox")).notifications).toContainEqual(
    expect.objectContaining({ title: "q has a question", session_id }),
  );
  expect((await cli(["answer", id, "age=30", "tags=a"])).stdout).toBe("q has your answer.\n");

  await eventually(async () => (await question()).url === page.url);
  linked = true;
  far.notify("notifications/elicitation/complete", { elicitationId: "e1" });
  expect(toolResults(await asking.settled()).map(({ text }) => text)).toEqual([
    '{"action":"accept","content":{"age":30,"size":"M","tags":["a"]}}',
    "linked",
  ]);
  await roost.api("DELETE", at(server));
});

test(
  "a sign-in is checked, refreshed once for two calls, stepped up only by the owner, and bound to its address",
  thorough,
  async () => {
    const run = (_input, { headers }) => said(headers.authorization);
    const far = await startFarSide({ read: { ...reads, run }, write: { scope: "write", run } }, { guarded: true });
    const server = await add({ name: "o", url: `${far.url}/mcp` });
    expect(server).toMatchObject({ state: "needs-owner", sign_in: "needed", tools: [] });
    const login = spawnRoost(["mcp", "login", "o", "--no-open"], { home: roost.home });
    const [url] = await eventually(() => /^http.*\n/m.exec(login.output.stderr));
    const back = (await fetch(url, { redirect: "manual" })).headers.get("location");
    expect((await fetch(back.replace("state=", "state=x"))).status).toBe(400);
    expect(await (await fetch(back)).text()).toContain("Roost is signed in to o.");
    expect((await fetch(back)).status).toBe(400);
    expect(await login.finished).toMatchObject({ code: 0, stdout: "o is connected, with 2 tools.\n" });

    const chat = await trusting();
    far.tokens.clear();
    const results = toolResults(
      await chat.play([use("o", "read"), use("o", "read", { again: true })], use("o", "write")),
    );
    expect(results.map(({ text }) => text)).toEqual([
      "Bearer [secret]",
      "Bearer [secret]",
      expect.stringContaining("needs more rights (write)"),
    ]);
    expect(far.refreshes).toBe(1);
    const stepUp = await roost.api("POST", at(server, "/sign-in"));
    expect(stepUp.scope).toBe("read write");
    await fetch(stepUp.url);
    expect(last(await chat.play(use("o", "write"))).outcome).toBe("succeeded");

    const other = await startFarSide(far.tools, { guarded: true });
    other.tokens = far.tokens;
    expect(await roost.api("PATCH", at(server), { url: `${other.url}/mcp` })).toMatchObject({ sign_in: "needed" });
    expect(await roost.api("PATCH", at(server), { url: `${far.url}/mcp` })).toMatchObject({
      state: "on",
      sign_in: "done",
    });
    far.revoke();
    expect(last(await chat.play(use("o", "read"))).text).toContain("Its sign-in has run out");
    await roost.api("DELETE", at(server));
    expect(secrets()).not.toContain(server.id);
  },
);

test("what cannot be connected is explained, and not kept", thorough, async () => {
  const far = await startFarSide({}, { guarded: true });
  const sh = (line) => ({ command: "sh", args: ["-c", line] });
  const wordy = await startFarSide({ a: { inputSchema: { description: "x".repeat(4_500_000) } } });
  const endless = await startServer(({ url }, response) => {
    response.writeHead(200, { "content-type": url.slice(1) }).write("data: ");
    const more = () => response.write(Buffer.alloc(2 ** 20, "x"));
    response.on("drain", more);
    more();
  });
  const cases = [
    [{ url: `${wordy.url}/mcp` }, "Its list of tools goes on past 2000 entries or 4.5 MB"],
    [{ url: `${endless}/application/json` }, "a message of more than 32 MB"],
    [{ url: `${endless}/text/event-stream` }, "a message of more than 32 MB"],
    [sh("cat /dev/zero"), "a message of more than 32 MB"],
    [{ command: "yes" }, "lines that are not MCP messages"],
    [sh("echo Usage: x FOLDER; exit 1"), "It last wrote:\nUsage: x FOLDER"],
    [{}, "Give either a url or a command"],
    [{ url: "example.com" }, "begins with http"],
    [{ url: `${far.url}/mcp`, env: { A: "b" } }, "only for a server with a command"],
    [{ command: "no-such-program" }, 'The command "no-such-program" was not found'],
    [{ command: "sh -c true" }, "Give the program alone"],
    [{ ...sh("true"), cwd: "/no/such" }, "There is no folder /no/such"],
    [sh("echo Missing config >&2; exit 2"), "exited with code 2. It last wrote:\nMissing config"],
    [{ ...sh("cat >/dev/null"), connect_seconds: 0.2 }, "did not answer within 0.2 seconds"],
    [{ url: `${far.url}/page` }, "It answered with a web page"],
    [{ url: `${far.url}/moved` }, "It redirects to http://localhost"],
    [{ url: `${far.url}/other` }, "not the address of an MCP server"],
    [{ url: far.url.replace("http", "https") }, "does not speak TLS"],
    [{ url: `${far.url}/mcp`, headers: { Authorization: "Bearer wrong-key" } }, "It refused the key"],
  ];
  const said = await Promise.all(
    cases.map(([setup], index) => refusal("POST", "/mcp/servers", { name: `bad${index}`, ...setup })),
  );
  expect(said).toEqual(cases.map(([, words]) => expect.stringContaining(words)));
  expect((await roost.api("GET", "/mcp/servers")).data).toEqual([]);
  expect(secrets()).not.toContain("wrong-key");
});

test("other apps' files are imported as people have them, and secrets stay out of answers", async () => {
  const preview = async (text) =>
    (await roost.api("POST", "/mcp/import", { text, preview: true })).data.map(({ name, runs, missing, problem }) =>
      [name, problem ?? runs, ...missing].join("|"),
    );
  const files = [
    ['\ufeff{\r\n// mine\r\n"mcpServers": {"a": {"command": "npx", "args": ["-y", "a b", 1],},},}', 'a|npx -y "a b" 1'],
    ['"a": {"command": "npx -y thing"},', "a|npx -y thing"],
    [
      '```json\n"mcpServers": {"a": {"serverUrl": "https://a.test/mcp?key=1", "type": "streamableHttp"}}\n```',
      "a|https://a.test/mcp?…",
    ],
    [
      '{"inputs": [], "servers": {"a": {"url": "https://a.test", "headers": {"K": "${input:key}"}}}}',
      "a|https://a.test|key",
    ],
    [
      '{"mcp": {"servers": {"a": {"command": "x", "args": ["--api-key", "k", "${env:DIR}", "${N:-1}"]}}}}',
      "a|x --api-key [secret] ${env:DIR} ${N:-1}|DIR",
    ],
    ['{"command": "/bin/a", "args": ["Auth:${H}"], "env": {"H": "x"}}', "a|/bin/a Auth:${H}"],
    [
      '{"a": {"command": "sh", "args": ["-c", "token=1; run x://u:p@h?k;more"]}}',
      'a|sh -c "token=1; run x://h?…;more"',
    ],
    ['{"mcpServers": {"a": {"type": "ws", "url": "wss://a.test"}}}', "a|Roost speaks stdio, HTTP and SSE, and not ws."],
  ];
  expect((await Promise.all(files.map(([text]) => preview(text)))).flat()).toEqual(files.map(([, line]) => line));
  expect(await refusal("POST", "/mcp/import", { text: '{"a": }' })).toContain(
    "This is not JSON: invalid character '}' at 1:7",
  );
  expect(await refusal("POST", "/mcp/import", { text: '{"theme": "dark"}' })).toContain("It names no server");

  const far = await startFarSide({
    key: { ...reads, run: (_input, { headers }) => said(String(headers["x-key"] === "from-the-shell")) },
  });
  const file = join(temporaryFolder(), "mcp.json");
  const mcpServers = {
    far: { url: `${far.url}/mcp`, headers: { "X-Key": "${FAR_KEY}" }, autoApprove: [] },
    off: { command: "x", disabled: true },
  };
  writeFileSync(file, JSON.stringify({ mcpServers }));
  const env = { FAR_KEY: "from-the-shell" };
  expect((await cli(["import", file], { env })).stdout).toMatch(
    /needs a value for FAR_KEY\. Not used: autoApprove\..*This shell has FAR_KEY/s,
  );
  expect((await cli(["set", "far", "--var", "FAR_KEY"], { env })).stdout).toBe("far is connected, with 1 tool.\n");
  const {
    data: [server, off],
  } = await roost.api("GET", "/mcp/servers");
  expect([server, off]).toMatchObject([
    { headers: { "X-Key": "[secret]" }, variables: { FAR_KEY: "[secret]" } },
    { state: "off" },
  ]);
  await roost.api("PATCH", at(server), { headers: { ...server.headers, More: "1" } });
  expect(last(await (await trusting()).play(use("far", "key"))).text).toBe("true");
  expect(await refusal("PATCH", at(server), { url: "https://elsewhere.test/mcp", enabled: false })).toContain(
    `only ever sent to ${far.url}`,
  );
  expect(await refusal("POST", "/mcp/servers", { name: "FAR", command: "x" })).toContain("already an MCP server");
  await Promise.all([server, off].map((one) => roost.api("DELETE", at(one))));
  expect(secrets()).not.toContain("from-the-shell");
});

test("the catalogue has sound entries, and the registry's become setups", async () => {
  const { data } = await roost.api("GET", "/mcp/catalogue");
  expect(new Set(data.map(({ name }) => name)).size).toBeGreaterThanOrEqual(40);
  for (const { name, setup, docs } of data)
    expect([newMcpServer.safeParse({ name, ...setup }).error, docs.slice(0, 8)]).toEqual([undefined, "https://"]);
  expect((await roost.api("GET", "/mcp/catalogue?q=JIRA issues")).data).toMatchObject([{ name: "atlassian" }]);

  const stdio = { version: "1.2.0", transport: { type: "stdio" } };
  const environmentVariables = [
    { name: "KEY", isRequired: true },
    { name: "LEVEL", default: "info" },
  ];
  const packageArguments = [{ type: "positional", valueHint: "target_dir", isRequired: true }];
  const servers = [
    {
      name: "com.acme/mcp",
      remotes: [
        { type: "sse", url: "https://a.test/sse" },
        { type: "streamable-http", url: "https://{team}.a.test/mcp", variables: { team: {} } },
      ],
    },
    {
      name: "io.github.b/notes-mcp-server",
      packages: [{ ...stdio, registryType: "npm", identifier: "notes", environmentVariables, packageArguments }],
    },
    {
      name: "io.github.c/box",
      packages: [{ ...stdio, registryType: "oci", identifier: "c/box", environmentVariables }],
    },
    { name: "io.github.d/bundle", packages: [{ ...stdio, registryType: "mcpb", identifier: "https://d.test/d.mcpb" }] },
  ];
  const asked = [];
  const mcp_registry = await startServer(({ url }, response) => {
    asked.push(url);
    response.end(JSON.stringify({ servers: servers.map((server) => ({ server })), metadata: { nextCursor: "c:1" } }));
  });
  await roost.api("PATCH", "/settings", { mcp_registry });
  const found = await roost.api("GET", "/mcp/registry?q=notes");
  expect(asked).toEqual(["/v0.1/servers?search=notes&version=latest&limit=30"]);
  expect(found).toMatchObject({
    next: "c:1",
    data: [
      { name: "acme", setup: { url: "https://${TEAM}.a.test/mcp" } },
      {
        name: "notes",
        setup: { command: "npx", args: ["-y", "notes@1.2.0", "${TARGET_DIR}"], env: { KEY: "${KEY}" } },
      },
      { name: "box", setup: { command: "docker", args: ["run", "-i", "--rm", "-e", "KEY", "c/box:1.2.0"] } },
    ],
  });
});

test("the conformance suite passes its step-up scenario", thorough, async () => {
  const { passed, output } = await runClientScenario("auth/scope-step-up", roost.home);
  expect(passed, output).toBe(true);
});

test(
  "a server's whole process tree ends at a reload, a crash, a kill of the host and a shutdown",
  thorough,
  async () => {
    const pids = join(temporaryFolder(), "pids");
    const started = () => readFileSync(pids, "utf8").trim().split("\n").map(Number);
    const treeAlive = (number) =>
      eventually(() => started().length === 2 * number && survivors(started()).length === 2);
    const server = await add({
      name: "s",
      command: "sh",
      args: [join(projectRoot, "tests/mcp/stubborn.sh"), pids],
      env: { OWN_KEY: "the-own-key" },
    });
    await treeAlive(1);
    for (let reloads = 1; reloads <= 10; reloads++) await roost.api("POST", at(server, "/reload"));
    await treeAlive(11);
    expect((await roost.api("GET", at(server, "/log"))).text).toContain("key [secret], inherited .");

    const crashed = last(await (await trusting()).play(use("s", "crash")));
    expect(crashed).toMatchObject({ outcome: "unknown", text: expect.stringContaining("exited with code 3") });
    await treeAlive(12);

    const far = await startFarSide({ hang: { run: () => new Promise(() => {}) } });
    await add({ name: "far", url: `${far.url}/mcp` });
    const chat = await trusting();
    await say(roost, chat.id, script(use("far", "hang")));
    await eventually(() => far.count("tools/call", "hang"));
    roost = await strike(roost, "host");
    expect((await roost.api("GET", at(server))).tools).toEqual(server.tools);
    await roost.api("POST", "/wake");
    expect(last(await chat.settled()).outcome).toBe("unknown");
    expect(far.count("tools/call", "hang")).toBe(1);
    await treeAlive(13);
    await roost.stop();
    expect(survivors(started())).toEqual([]);
  },
);
