import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { pluginRoutes } from "../../contracts/plugins.ts";
import { addressesFor } from "../../native-host/plugins/destinations.ts";
import { startAway } from "../schedules/fixture.ts";
import { startGitHub, zipOf } from "../support/archives.ts";
import { say, viewWhen } from "../support/chats.ts";
import { projectRoot, temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { survivors } from "../support/processes.ts";
import { startServer } from "../support/provider.ts";
import { eventually, runRoost, spawnRoost } from "../support/roost.ts";
import { openChat, script, toolResults, wrapped } from "../support/script.ts";
import { example, install, pointAtWiki, writePlugin } from "./fixture.ts";

const github = await startGitHub();
const world = await startAway({ env: github.env });
const { api, refusal } = world;
const { home, url } = world.roost;

const call = (id, tool, input = {}) => api("POST", `/plugins/${id}/tools/${tool}`, input);
const said = async (...args) => (await call(...args)).text;
const show = (id) => api("GET", `/plugins/${id}`);
const results = (view) => toolResults(view).map(({ outcome, text }) => `${outcome}: ${text}`);
const recorded = async (id) =>
  (await api("GET", "/activity?purpose=plugin&limit=1000")).data
    .filter(({ caller }) => caller === `plugin:${id}`)
    .reverse();
const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));

test(
  "the example saves from a chat, asks a model and dispatches within its grant, and leaves nothing",
  thorough,
  async () => {
    const id = "reading-list";
    const secret = "the-hook-secret";
    expect(await install(world.roost, example)).toMatchObject({ state: "on", process: null });
    const site = await pointAtWiki(world.roost, { hook_secret: secret });
    const chat = await openChat(world.roost, {});
    const save = (title) => wrapped("reading-list__save", { title });
    const asking = await chat.play(wrapped("reading-list__list"), save(7), save("Barn owl"), save("Nothing"));
    expect(asking.approvals).toMatchObject([{ tool: "reading-list__save" }]);
    expect(results(await chat.answer("always", { scope: "agent" }))).toEqual([
      "succeeded: []",
      expect.stringMatching(/^failed: The arguments .* title: .*string/),
      "succeeded: Saved Barn owl: All about <b>Barn owl.",
      'failed: There is no article "Nothing".',
    ]);
    const detail = "GET /api/rest_v1/page/summary/Barn_owl";
    expect((await recorded(id))[0]).toMatchObject({ name: site, outcome: "sent", detail, session_id: chat.id });
    expect(await api("GET", `/plugins/${id}/routes/articles`)).toMatchObject([{ title: "Barn owl" }]);
    expect((await api("GET", "/extensions")).data.find(({ key }) => key === "plugin:reading-list")).toMatchObject({
      permissions: expect.arrayContaining(["Reach https://*.wikipedia.org", "Give your agents jobs"]),
    });

    await api("PATCH", `/plugins/${id}`, { settings: { summarize: true } });
    const asked = world.requests.length;
    expect(await said(id, "save", { title: "Wren" })).toMatch(/not a local model.*not granted "remote-inference"/);
    expect(world.requests).toHaveLength(asked);

    const suggest = (headers, door = "hooks", path = "suggestions") =>
      fetch(`${url}/plugins/${id}/${door}/${path}`, { method: "POST", headers, body: '{"id":"1","topic":"Kites"}' });
    const signed = { "x-secret": secret };
    const strangers = [suggest({}), suggest(signed, "routes"), suggest(signed, "hooks", "articles")];
    expect((await Promise.all(strangers)).map(({ status }) => status)).toEqual([401, 401, 404]);
    const { session_id } = await (await suggest(signed)).json();
    expect(await (await suggest(signed)).json()).toEqual({ session_id });
    const job = await viewWhen(world.roost, session_id, ({ messages }) => messages.length === 2);
    expect(job).toMatchObject({ approval: "ask", memory: false, source: "dispatch" });
    expect(job.messages[0].text).toMatch(/^The plugin reading-list sends this job:.*Kites$/s);

    const { process, ...listed } = await show(id);
    expect(JSON.stringify(listed) + readFileSync(join(home, "plugins", id, "plugin.json"))).not.toContain(secret);
    await api("PATCH", `/plugins/${id}`, { grant: ["secrets"] });
    expect(survivors([process.pid])).toEqual([]);
    expect((await suggest(signed)).status).toBe(404);
    expect(await said(id, "list")).toMatch(/failed to start.*not granted "database"/);
    expect((await chat.play(wrapped("reading-list__list"))).approvals).toHaveLength(1);

    await api("DELETE", `/plugins/${id}`);
    expect(readdirSync(join(home, "plugins"))).toEqual([]);
    expect(readFileSync(join(home, "secrets.json"), "utf8")).not.toContain(id);
    expect((await api("GET", "/grants")).data).toEqual([]);
  },
);

test("a plugin that loops for ever or eats memory is stopped while chat goes on", thorough, async () => {
  const spinner = { tools: { spin: '() => { console.log("spinning"); for (;;); }' }, limits: { seconds: 2 } };
  const eat = "() => { for (const kept = []; kept.length < 500; ) kept.push(new Uint8Array(1e6).fill(1)); for (;;); }";
  await install(world.roost, writePlugin("spinner", spinner));
  await install(
    world.roost,
    writePlugin("glutton", { tools: { eat, fine: '() => "Fine"' }, limits: { memory_mb: 96 } }),
  );
  const [stuck, other] = await Promise.all([0, 1].map(() => openChat(world.roost, { approval: "full" })));

  const { pid } = (await api("POST", "/plugins/spinner/restart")).process;
  await say(world.roost, stuck.id, script(wrapped("spinner__spin"), wrapped("glutton__eat"), wrapped("glutton__fine")));
  await eventually(async () => (await api("GET", "/plugins/spinner/logs")).data[0]?.text === "spinning");
  expect((await other.play("Still here")).messages.at(-1).text).toBe("Still here");
  const view = await stuck.settled();
  expect(results(view)).toEqual([
    expect.stringMatching(/^unknown: The plugin spinner was stopped: .* 2 s.* may have taken effect/),
    expect.stringMatching(/^unknown: The plugin glutton was stopped: it used more than its 96 MB of memory/),
    "succeeded: Fine",
  ]);
  expect(view.messages.at(-1).text).toBe("Done");
  expect(survivors([pid])).toEqual([]);

  for (const _strike of [2, 3]) await call("glutton", "eat");
  expect(await call("glutton", "fine")).toEqual({ outcome: "failed", text: expect.stringContaining("stays stopped") });
  expect(await show("glutton")).toMatchObject({ state: "failed", process: null });
  expect(await api("POST", "/plugins/glutton/restart")).toMatchObject({ state: "on", notice: null });
  expect(await said("glutton", "fine")).toBe("Fine");
});

test("a plugin reaches only its granted hosts, through every redirect, and is stopped if it keeps trying", async () => {
  const strayed = [];
  const ungranted = await startServer((request, response) => response.end(String(strayed.push(request.url))));
  const granted = await startServer(async (request, response) => {
    if (request.url === "/away") return response.writeHead(302, { location: `${ungranted}/led` }).end();
    if (request.url.startsWith("/here")) return response.writeHead(307, { location: "/echo" }).end();
    const echo = `${request.headers.host} ${request.headers.authorization} ${await Array.fromAsync(request)}`;
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(echo));
  });
  const tools = {
    post: `async ({ to }, { secrets }) => {
      const headers = { host: "other.invalid", authorization: await secrets.get("token") };
      return (await fetch(to, { method: "POST", headers, body: "sent" })).text() }`,
    dial: 'async ({ to }) => (await import("cloudflare:sockets")).connect(new URL(to).host).opened',
    insist: "async ({ to }) => { for (;;) await fetch(to).catch(() => {}); }",
  };
  const settings = [{ name: "token", type: "secret", required: true }];
  const folder = writePlugin("caller", { tools, settings, permissions: ["secrets"], hosts: [granted, ungranted, url] });
  expect(await install(world.roost, folder, ["secrets", granted, url])).toMatchObject({ state: "needs-owner" });
  expect(await said("caller", "post", { to: granted })).toContain("roost tools config caller token");
  await api("PATCH", "/plugins/caller", { settings: { token: "a-vendor-token" } });

  expect(await said("caller", "post", { to: `${granted}/here?q=private` })).toBe(
    `${new URL(granted).host} [secret] sent`,
  );
  for (const to of [ungranted, `${granted}/away`, "https://absent.invalid", granted.replace("http", "https")]) {
    expect(await said("caller", "post", { to })).toContain("is not among the hosts");
  }
  expect(await said("caller", "post", { to: `${url}/health` })).toContain("Roost's own port");
  expect((await call("caller", "dial", { to: ungranted })).outcome).toBe("failed");
  expect((await recorded("caller")).map(({ outcome, detail }) => `${outcome} ${detail}`)).toEqual([
    ...["sent POST /here", "sent POST /echo", "refused POST /", "sent POST /away", "refused GET /led"],
    ...["refused POST /", "refused POST /", "refused POST /health", "refused CONNECT /"],
  ]);

  const view = await (await openChat(world.roost, { approval: "full" })).play(
    wrapped("caller__insist", { to: ungranted }),
  );
  expect(results(view)).toEqual([expect.stringContaining("was stopped: 20 of its requests were refused")]);
  expect(view.messages.at(-1).text).toBe("Done");
  expect(strayed).toEqual([]);
});

test.each([
  ["https://api.a.example", "https://*.a.example", "203.0.113.1", true],
  ["https://api.a.example:8443", "https://*.a.example", "203.0.113.1", false],
  ["https://nota.example", "https://*.a.example", "203.0.113.1", false],
  ["https://a.example", "https://*.a.example", "203.0.113.1", false],
  ["https://api.a.example", "https://api.a.example", "192.168.0.2", false],
  ["https://api.a.example", "https://*.a.example", "::ffff:127.0.0.1", false],
  ["http://nas.local", "http://nas.local", "192.168.0.2", true],
  ["http://localhost:1337", "http://localhost:1337", "::1", false],
])("%s under the grant %s, leading to %s: %s", async (to, grant, address, allowed) => {
  const resolve = async () => [{ address, family: address.includes(":") ? 6 : 4 }];
  const verdict = await addressesFor(new URL(to), [grant], 1337, resolve).catch(({ code }) => code);
  expect(verdict).toEqual(allowed ? await resolve() : "forbidden");
});

test(
  "routes get no credentials and cannot act as Roost's pages, and host calls keep to their limits",
  thorough,
  async () => {
    const code = `routes: {
    "POST /echo/:word": async (request, { params }) => Response.json(
      { ...params, headers: Object.fromEntries(request.headers), bytes: [...await request.bytes()] },
      { status: 201, headers: { "set-cookie": "a=b", "content-security-policy": "default-src *" } }),
    "GET /go": ({ url }) => new Response(null, { status: 302, headers: { location: new URL(url).searchParams.get("to") } }),
    "GET /large": () => new Response(new Uint8Array(5e6)) }`;
    const tools = {
      use: "({ path, args }, roost) => path.length > 1 ? roost[path[0]][path[1]](...args) : roost[path[0]](...args)",
      flood:
        'async (_, roost) => { for (let key = 0; ; key++) await roost.dispatch({ key: "" + key, text: "Hi", agent: "Nobody" }).catch((error) => { if (/hour/.test(error)) throw new Error(key + " " + error.message) }) }',
      exporter: '(_, { attach }) => attach("../a.png", Uint8Array.of(0, 255))',
      chatter: '() => { for (let line = 0; line < 600; line++) console.log(line); console.warn("x".repeat(5000)) }',
    };
    const routes = ["POST /echo/:word", "GET /go", "GET /large"].map((key) => ({
      method: key.split(" ")[0],
      path: key.split(" ")[1],
    }));
    const permissions = ["database", "secrets", "inference", "remote-inference", "dispatch"];
    const fields = { code, tools, routes, permissions, hosts: ["login.invalid"], limits: { idle_seconds: 1 } };
    await install(world.roost, writePlugin("host", fields));
    const headers = { authorization: `Bearer ${world.roost.token}`, cookie: "roost=1", "x-api-key": "k", "x-own": "1" };
    const ask = (path, init) =>
      fetch(`${url}/v1/plugins/host/routes/${path}`, { headers, redirect: "manual", ...init });

    const echo = await ask("echo/a%2Fb", { method: "POST", body: Uint8Array.of(0, 255) });
    const seen = await echo.json();
    expect(seen).toMatchObject({ word: "a/b", bytes: [0, 255], headers: { "x-own": "1" } });
    expect(Object.keys(headers).filter((name) => name in seen.headers)).toEqual(["x-own"]);
    expect([echo.status, echo.headers.get("set-cookie")]).toEqual([201, null]);
    expect(echo.headers.get("content-security-policy")).toMatch(/^sandbox; default-src 'none'[^*]*$/);
    const paths = [
      "go?to=https://login.invalid/",
      "go?to=large",
      "go?to=https://other.invalid/",
      "go?to=/keys",
      "large",
      "absent",
    ];
    const answers = await Promise.all([
      ...paths.map((path) => ask(path)),
      ask("echo/a", { method: "POST", body: new Uint8Array(5e6) }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([302, 302, 502, 502, 502, 404, 413]);

    const use = (path, ...args) => said("host", "use", { path: path.split("."), args });
    const once = [[{ sql: "CREATE TABLE IF NOT EXISTS t (n); INSERT INTO t VALUES (1)" }], { key: "k" }];
    await Promise.all([use("db.batch", ...once), use("db.batch", ...once)]);
    expect(await use("db.query", "SELECT n FROM t WHERE n = ?", 1)).toBe('[{"n":1}]');
    expect(await use("db.execute", `ATTACH '${join(temporaryFolder(), "other.db")}' AS other`)).toContain(
      "no other file",
    );
    expect(await use("secrets.get", "../caller/token")).toMatch(/^name: Use up to 64/);
    await use("secrets.set", "token", "own");
    expect(await use("secrets.get", "token")).toBe("own");
    expect(JSON.parse(await use("infer", { prompt: script("Hello") }))).toEqual({ text: "Hello", model: world.model });
    expect(await recorded("host")).toContainEqual(expect.objectContaining({ kind: "model", outcome: "succeeded" }));
    expect(await use("dispatch", { key: "a", text: "Hi", approval: "full" })).toContain('"approval"');
    expect(await said("host", "flood")).toBe("30 A plugin may dispatch 30 jobs an hour.");
    const chat = await openChat(world.roost, { approval: "full" });
    const [{ files }] = toolResults(await chat.play(wrapped("host__exporter"))).map(({ view }) => view);
    expect(files).toMatchObject([{ name: ".._a.png", media_type: "image/png", bytes: 2 }]);
    await call("host", "chatter");
    const log = await eventually(async () => {
      const { data } = await api("GET", "/plugins/host/logs");
      return data.at(-1).level === "warn" && data;
    });
    expect([log.length, log.at(-1).text.length]).toEqual([500, 4000]);
    await eventually(async () => (await show("host")).process === null);
    expect((await show("host")).notice).toBeNull();
  },
);

test("a build takes in nothing from outside its folder, and a bad manifest is told what is wrong", async () => {
  const outer = temporaryFolder();
  const folder = join(outer, "plugin");
  mkdirSync(join(folder, "node_modules/library"), { recursive: true });
  writeFileSync(join(folder, "node_modules/library/index.js"), 'module.exports = "From a library"');
  writeFileSync(join(outer, "private.json"), "{}");
  symlinkSync(join(outer, "private.json"), join(folder, "link.json"));
  const fault = (fields, name = "bad") =>
    refusal("POST", "/plugin-previews", { source: writePlugin(name, fields, folder) });
  for (const path of ["../private.json", "./link.json"]) {
    expect(await fault({ code: `a: import("${path}")` })).toMatch(/^400 It does not build.\nindex.ts:1:.* is outside/);
  }
  expect(await fault({ view: { html: "link.json" } })).toContain("outside the plugin's folder");
  expect(await fault({}, "mcp")).toMatch(/roost-plugin.json is wrong: name: .*taken/);
  expect(await fault({ hosts: ["*.com"] })).toContain("hosts[0]: Give a host");
  await install(world.roost, writePlugin("user", { tools: { read: '() => require("library")' } }, folder));
  expect(await said("user", "read")).toBe("From a library");
});

test(
  "an update that asks for more needs a new grant, and a kill repeats only what may be repeated",
  thorough,
  async () => {
    const hits = [];
    const vendor = await startServer((request, response) => hits.push(request.url) > 2 && response.end("Sent"));
    const send = `async (_, { effectId, repeated }) => (await fetch("${vendor}/" + effectId + "/" + repeated)).text()`;
    const folder = writePlugin("sender", { permissions: ["database", "secrets"], hosts: ["old.invalid"] });
    const first = await world.roost.client.call(pluginRoutes.previewZip, {
      bytes: new Blob([zipOf(filesIn(folder), "wrapper/")]),
    });
    expect(await refusal("POST", "/plugins", { preview_id: first.id })).toMatch(/^409 .*database, secrets/);
    await api("POST", "/plugins", { preview_id: first.id, grant: ["secrets", "old.invalid", "added.invalid"] });

    writePlugin(
      "sender",
      { tools: { once: send, again: send }, permissions: ["database", "secrets"], hosts: [vendor] },
      folder,
    );
    const manifest = readFileSync(join(folder, "roost-plugin.json"), "utf8");
    writeFileSync(join(folder, "roost-plugin.json"), manifest.replace('"Does again"', '"Again","effect":"idempotent"'));
    github.repositories["ada/sender@HEAD"] = filesIn(folder);
    const second = await api("POST", "/plugin-previews", { source: "ada/sender" });
    expect(second.rights.map((right) => [right.id, right.granted, right.new])).toEqual([
      ["database", false, false],
      ["secrets", true, false],
      [vendor, false, true],
      ["https://added.invalid", true, false],
    ]);
    expect(await refusal("POST", "/plugins", { preview_id: second.id })).toContain(`more than before: ${vendor}.`);
    await api("POST", "/plugins", { preview_id: second.id, grant: [vendor] });
    expect(readdirSync(join(home, "packages"))).toEqual([]);

    const chats = [];
    for (const tool of ["once", "again"]) {
      chats.push(await openChat(world.roost, { approval: "full" }));
      await say(world.roost, chats.at(-1).id, script(wrapped(`sender__${tool}`)));
      await eventually(() => hits.length === chats.length);
    }
    // What a kill leaves of an install, of an update and of a removal.
    const files = readdirSync(join(home, "plugins/sender"));
    mkdirSync(join(home, "plugins/half"));
    for (const id of ["half", "sender"]) writeFileSync(join(home, "plugins", id, "0123.worker"), "");
    renameSync(join(home, "plugins/caller/plugin.json"), join(home, "plugins/caller/removed.json"));
    const { pid } = (await show("sender")).process;
    world.roost = await world.roost.restart("SIGKILL");

    expect((await Promise.all(chats.map((chat) => chat.settled()))).flatMap(results)).toEqual([
      expect.stringMatching(/^unknown/),
      "succeeded: Sent",
    ]);
    expect(hits.slice(2)).toEqual([hits[1].replace("false", "true")]);
    expect(survivors([pid])).toEqual([]);
    expect(readdirSync(join(home, "plugins/sender"))).toEqual(files);
    expect(["half", "caller"].filter((id) => existsSync(join(home, "plugins", id)))).toEqual([]);
    expect(readFileSync(join(home, "secrets.json"), "utf8")).not.toContain("caller");
  },
);

test(
  "roost tools creates a plugin that type-checks, reloads it as it is edited, and removes it",
  thorough,
  async () => {
    const roost = (...args) => runRoost(["tools", ...args], { home });
    const folder = join(temporaryFolder(), "hello");
    const index = join(folder, "index.ts");
    await roost("create", folder);
    execFileSync(process.execPath, [join(projectRoot, "node_modules/typescript-native/bin/tsc"), "-p", folder]);
    expect(await roost("install", folder)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/tool:greet.*--yes/s),
    });

    const dev = spawnRoost(["tools", "dev", folder, "--yes", "--deny", "tool:greet"], { home });
    const loads = (count) => eventually(() => dev.output.stdout.split("Loaded hello").length > count);
    await loads(1);
    await roost("config", "hello", "greeting", "Hi");
    const source = readFileSync(index, "utf8");
    writeFileSync(index, "export default {");
    await eventually(() => /It does not build.\nindex.ts:1:/.test(dev.output.stderr));
    writeFileSync(index, source.replace("}!", "}?"));
    await loads(2);
    expect((await roost("call", "hello", "greet", '{"name":"Ada"}')).stdout).toBe("Hi, Ada?\n");
    await eventually(() => dev.output.stdout.includes("Greeting Ada"));
    dev.child.kill("SIGINT");
    expect((await dev.finished).code).toBe(0);

    expect((await show("hello")).rights).toMatchObject([{ granted: false }]);
    expect((await roost("list")).stdout).toMatch(/hello +0.1.0 +Running/);
    await roost("remove", "hello");
    expect(await refusal("GET", "/plugins/hello")).toMatch(/^404/);
  },
);
