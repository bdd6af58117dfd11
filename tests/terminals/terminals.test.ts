import { readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import WebSocket from "ws";
import { terminalLimits } from "../../contracts/terminals.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { processTree, survivors } from "../support/processes.ts";
import { eventually, runRoost, startRoost } from "../support/roost.ts";
import { inTerminal } from "../support/terminal.ts";
import { shellEnv, view } from "./viewer.ts";

let roost = await startRoost({
  env: { ...shellEnv(), HF_TOKEN: "hf_made_up", GITHUB_TOKEN: "ghp_made_up", OWN: "kept" },
});

async function open(body = {}) {
  const folder = realpathSync(temporaryFolder());
  const terminal = await roost.api("POST", "/terminals", { folder, ...body });
  return { ...terminal, viewer: await view(roost, terminal.id) };
}
const listed = async (id) => (await roost.api("GET", "/terminals")).data.find((one) => one.id === id);
const logged = async (folder) =>
  (await roost.api("GET", `/activity?kind=terminal&q=${folder}`)).data.map((row) => `${row.name}: ${row.outcome}`);

/** The status with which an upgrade is answered. */
const upgrade = (id, headers) =>
  new Promise((resolve) => {
    const socket = new WebSocket(`${roost.url.replace("http", "ws")}/terminals/${id}/socket`, { headers });
    socket.on("error", () => {}).on("unexpected-response", (_request, { statusCode }) => resolve(statusCode));
    socket.on("open", () => resolve(101)).on("open", () => socket.close());
  });

test("only the owner reaches a terminal, and its shell has none of Roost's secrets", async () => {
  const { id, viewer } = await open();
  const scopes = ["models", "manage-models", "agents", "mcp", "providers"];
  const { key } = await roost.api("POST", "/keys", { name: "every scope", scopes });
  const [keyed, owner] = [key, roost.token].map((token) => ({ authorization: `Bearer ${token}` }));
  for (const [method, path] of [
    ["GET", ""],
    ["POST", ""],
    ["PATCH", `/${id}`],
    ["POST", `/${id}/restart`],
    ["DELETE", `/${id}`],
  ]) {
    expect((await roost.request(method, `/terminals${path}`, undefined, keyed)).status).toBe(403);
  }
  expect(await upgrade(id, {})).toBe(401);
  expect(await upgrade(id, keyed)).toBe(403);
  expect(await upgrade(id, { ...owner, origin: "http://localhost:1" })).toBe(403);
  expect(await upgrade(id, { ...owner, origin: roost.url })).toBe(101);

  viewer.type('echo "[$OWN|$HF_TOKEN|$GITHUB_TOKEN|$TERM]"\r');
  await viewer.shows(/\[kept\|\|\|xterm-256color\]/);
  // What the host holds, an agent's command could inherit.
  if (process.platform !== "linux") return;
  const held = readdirSync(`/proc/${roost.pid}/fd`).map((fd) =>
    eventually(() => readlinkSync(`/proc/${roost.pid}/fd/${fd}`), 0).catch(() => ""),
  );
  expect((await Promise.all(held)).filter((path) => path.includes("ptmx"))).toEqual([]);
});

test("a later viewer gets the scrollback, screen and modes, and a query is answered once", thorough, async () => {
  const { id, folder, viewer } = await open();
  viewer.type("seq 6000; printf '\\e[?1049h\\e[?1002;1006h\\e[?25l\\e[2;5r\\e[3;4Hfull%s' screen; read\r");
  await viewer.shows("fullscreen");
  const second = await view(roost, id);
  await second.shows("fullscreen");
  expect(second.text()).toBe(viewer.text());
  expect(second.screen.buffer.active).toMatchObject({ type: "alternate", cursorX: 13, cursorY: 2 });
  expect(second.screen.modes.mouseTrackingMode).toBe("drag");
  for (const mode of ["[?1006h", "[?25l", "[2;5r"]) expect(second.events[0].data).toContain(mode);

  viewer.send({ type: "colors", foreground: "#000000", background: "#fffefc" });
  viewer.type("\rprintf '\\e[?1049l'; stty raw -echo; printf '\\e['; sleep .1; printf 'c\\e]11;?\\a'; echo ask''ed;");
  viewer.type(" head -c 33 > answers; stty sane; echo do''ne\r");
  await Promise.all([viewer.shows("asked"), second.shows("asked")]);
  second.type("!");
  await second.shows("done");
  expect(readFileSync(join(folder, "answers"), "utf8")).toBe("\x1b[?1;2c\x1b]11;rgb:ffff/fefe/fcfc\x1b\\!");
  expect(second.text()).toMatch(/\n1100\n[\d\n]+\n6000\n/);
  expect(second.text()).not.toContain("\n900\n");
});

test("input arrives whole and in order, and what a program does not read holds up no other", thorough, async () => {
  const { folder, viewer } = await open();
  viewer.type(
    "stty raw -echo; echo rea''dy; until [ -e go ]; do sleep .05; done; head -c 600000 > typed; echo sto''red\r",
  );
  await viewer.shows("ready");
  const pieces = Array.from({ length: 2000 }, (_, index) => `${index}é`.padEnd(299, "."));
  for (const piece of pieces) viewer.type(piece);
  const other = await open({ folder });
  other.viewer.type("touch go\r");
  await viewer.shows("stored");
  expect(readFileSync(join(folder, "typed"), "utf8")).toBe(pieces.join(""));

  other.viewer.type("stty raw; echo rea''dy; sleep 600\r");
  await other.viewer.shows("ready");
  for (const _ of [1, 2]) other.viewer.type("x".repeat(700_000));
  expect(await other.viewer.ended).toMatchObject({ code: "body_too_large" });
});

test("a viewer that does not read holds up nothing, is sent a bounded amount, and catches up", thorough, async () => {
  const { id, viewer } = await open();
  const reading = Promise.withResolvers();
  const stalled = await view(roost, id, { reading: reading.promise });
  viewer.type("yes 'a line of a flood' | head -c 20000000; echo; echo do''ne\r");
  await viewer.shows("done");
  const sent = stalled.events.slice(1).reduce((sum, { data }) => sum + data.length, 0);
  expect(sent).toBeLessThanOrEqual(terminalLimits.unseenCharacters);
  reading.resolve();
  await stalled.shows("done");
  await eventually(() => stalled.text() === viewer.text());
});

test("closing asks if something runs, ends all of it, and is logged without what was typed", thorough, async () => {
  const { id, folder, viewer } = await open();
  viewer.type("(trap '' HUP TERM; setsid sleep 600 & echo stray $!); sleep 601\r");
  const stray = Number((await viewer.shows(/stray (\d+)/))[1]);
  await eventually(async () => {
    const refusal = await roost.request("DELETE", `/terminals/${id}`);
    return refusal.status === 409 && (await refusal.json()).error.message.startsWith("sleep is still running");
  });
  await roost.api("DELETE", `/terminals/${id}?force=true`);
  expect(survivors([stray])).toEqual([]);
  expect(await viewer.ended).toBe(129);
  expect(await listed(id)).toBeUndefined();
  expect(await logged(folder)).toEqual(["Shell ended: succeeded", "Shell started: succeeded"]);
  expect(JSON.stringify([await roost.api("GET", "/activity"), roost.log()])).not.toContain("sleep 60");
});

test("a shell that exits keeps its screen and can be replaced, and a chat takes its own along", thorough, async () => {
  const folder = realpathSync(temporaryFolder());
  const chat = await roost.api("POST", "/sessions", { working_folder: folder });
  const { id, viewer } = await open({ session_id: chat.id, folder: undefined });
  expect((await roost.request("POST", `/terminals/${id}/restart`)).status).toBe(409);
  viewer.type("echo in $PWD; exit 3\r");
  expect(await viewer.ended).toBe(3);
  await (await view(roost, id)).shows(`in ${folder}`);
  expect(await listed(id)).toMatchObject({ state: "exited", exit_code: 3 });

  await roost.api("POST", `/terminals/${id}/restart`);
  const again = await view(roost, id);
  again.type("echo shell $$\r");
  const shell = Number((await again.shows(/shell (\d+)/))[1]);
  await roost.api("DELETE", `/sessions/${chat.id}`);
  await eventually(async () => !(await listed(id)));
  expect(survivors([shell])).toEqual([]);
});

test("bad input is refused with its cause, and leaves no tab", thorough, async () => {
  const before = await roost.api("GET", "/terminals");
  for (const [body, status, words] of [
    [{ folder: "/no/such/folder" }, 400, "is not a folder"],
    [{ folder: "relative" }, 400, "full path"],
    [{ columns: 501 }, 400, "columns"],
    [{ name: " " }, 400, "name"],
    [{ session_id: "session_none" }, 404, "no chat"],
  ]) {
    const response = await roost.request("POST", "/terminals", body);
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(words)]);
  }
  expect(await roost.api("GET", "/terminals")).toEqual(before);

  const { id, viewer } = await open();
  for (let count = 1; count < terminalLimits.viewers; count++) await view(roost, id);
  await expect(roost.client.attach(id, async () => {}).ended).rejects.toMatchObject({ code: "rate_limited" });
  viewer.send({ type: "resize", columns: 0, rows: 0 });
  expect(await viewer.ended).toMatchObject({ code: "invalid_request" });
  await eventually(() => view(roost, id));
});

test("the command opens, leaves, rejoins and closes a terminal", thorough, async () => {
  const first = inTerminal(roost.home, `roost terminals new build --folder ${temporaryFolder()}`);
  await eventually(() => /[$#] /.test(first.shown()));
  await first.at("", "echo $((6 * 7))nd; sleep 600\r");
  await first.at("42nd", "\x1d");
  await first.at("Detached");
  expect(await first.code).toBe(0);

  const run = (...args) => runRoost(["terminals", ...args], { home: roost.home });
  expect((await run()).stdout).toMatch(/build +Running/);
  expect((await run("close", "build")).stderr).toMatch(/sleep is still running.*--yes/);
  const second = inTerminal(roost.home, "roost terminals attach build");
  await second.at("42nd", "\x03");
  await second.at("^C", "exit 7\r");
  expect(await second.code).toBe(7);
  expect((await run("close", "build")).stdout).toBe("Closed build.\n");
});

test("a terminal outlives workerd, and nothing in it outlives a killed Roost", thorough, async () => {
  const { id, folder, viewer } = await open();
  viewer.type("kept=yes; (trap '' HUP TERM; setsid sleep 600 & echo stray $!)\r");
  const stray = Number((await viewer.shows(/stray (\d+)/))[1]);
  process.kill(roost.childPid("workerd"), "SIGKILL");
  expect(await viewer.ended).toMatchObject({ code: "unavailable" });
  const again = await eventually(() => view(roost, id));
  again.type("echo kept: $kept\r");
  await again.shows(/stray \d+[\s\S]*kept: yes/);

  const all = [stray, ...processTree(roost.childPid("terminals"))];
  process.kill(roost.pid, "SIGKILL");
  await eventually(() => survivors(all).length === 0);
  roost = await roost.restart();
  expect(await listed(id)).toMatchObject({ state: "lost" });
  expect(await logged(folder)).toEqual(["Shell ended: interrupted", "Shell started: succeeded"]);
  expect(roost.childPid("terminals")).toBe(all[1]);
  expect(await roost.api("POST", `/terminals/${id}/restart`)).toMatchObject({ state: "running" });
});
