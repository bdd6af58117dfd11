import { copyFileSync, existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { commit, folderOf, startGitHub, zipOf } from "../support/archives.ts";
import { say } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { strike } from "../support/kills.ts";
import { thorough } from "../support/lanes.ts";
import { survivors } from "../support/processes.ts";
import { addProvider } from "../support/provider.ts";
import { eventually, runRoost, startRoost } from "../support/roost.ts";
import { followScript, openChat, toolResults, wrapped } from "../support/script.ts";
import { agent, manifest, marketplace, skill } from "./marketplace.ts";

const github = await startGitHub({ [`bob/mono@${commit}`]: { "far/SKILL.md": skill("distant"), "x.md": "x" } });
const farm = marketplace(github.url);
github.repositories["ann/farm@HEAD"] = farm;
github.pages["/packed.zip"] = (response) => response.end(zipOf({ "SKILL.md": skill("p") }));
let roost = await startRoost({ env: github.env });
const { model, requests } = await addProvider(roost, followScript);
await roost.api("PATCH", "/settings", { default_model: model });

const token = "sc4le-t0ken";
const post = (path, body = {}) => roost.api("POST", `/claude-plugins/${path}`, body);
const change = (body) => roost.api("PATCH", "/claude-plugins/apiary", body);
const discard = ({ id }) => roost.api("DELETE", `/claude-plugins/previews/${id}`);
const refusal = (promise) => promise.then(() => "It was not refused", String);
const list = async (path) => (await roost.api("GET", path)).data;
const summary = ({ parts }) =>
  parts.map(({ id, change, enabled }) => [id, change, !enabled && "off"].filter(Boolean).join(" "));
const cli = (args, input) => runRoost(["claude-plugins", ...args], { home: roost.home, input });

function inDatabase(file, use) {
  const database = new DatabaseSync(resolve(roost.home, file), { timeout: 10_000 });
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** How many rows each table has, the activity log and usage aside, and every package and secret. */
async function traces() {
  const rows = inDatabase("roost.db", (database) =>
    database
      .prepare(
        "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN ('activity', 'usage')",
      )
      .all()
      .map(({ name }) => [name, database.prepare(`SELECT count(*) AS count FROM ${name}`).get().count]),
  );
  const read = (name, how) => (existsSync(join(roost.home, name)) ? how(join(roost.home, name)) : []);
  const secrets = read("secrets.json", (file) => Object.entries(JSON.parse(readFileSync(file))));
  return { rows: Object.fromEntries(rows), packages: read("packages", readdirSync), secrets };
}

/** The agents' timers that serve schedules. */
function clocks() {
  const files = globSync(join(roost.home, "objects/roost-Agent/*.sqlite")).filter((file) => !file.includes("metadata"));
  return files.flatMap((file) => {
    // workerd may hold the file, so a copy is read.
    const copy = join(temporaryFolder(), "agent.sqlite");
    for (const end of ["", "-wal"]) if (existsSync(file + end)) copyFileSync(file + end, copy + end);
    return inDatabase(copy, (database) => database.prepare("SELECT due_at FROM timers WHERE job = 'schedules'").all());
  });
}

const dataFile = (name) =>
  readdirSync(join(roost.home, "packages"))
    .map((id) => join(roost.home, "packages", id, "files", name))
    .find(existsSync);
const serverPid = () => eventually(() => Number(dataFile("pid") && readFileSync(dataFile("pid"))));

// These fill the search index and the list of models, as any use would.
await Promise.all([list("/capabilities?q=bees"), list("/v1/models")]);
const clean = await traces();

test("a marketplace's layouts and sources are previewed, and nothing is kept or started", async () => {
  const catalogue = await post("catalogues", { source: "https://github.com/ann/farm" });
  const preview = (name) => post("previews", { catalogue_id: catalogue.id, name });
  expect(catalogue.plugins.filter(({ problem }) => problem).map(({ name }) => name)).toEqual(["made", "out"]);
  const previews = await Promise.all(["apiary", "papers", "custom", "far", "whole"].map(preview));
  const [apiary, papers, custom, far, whole] = previews;
  expect(summary(whole).at(-1)).toBe("instructions/CLAUDE.md added off");
  expect(summary(apiary)).toEqual([
    "server/scale added",
    "server/weather added",
    "skill/split added",
    "command/feed added",
    "agent/inspector added",
    "agent/swarm added off",
    "instructions/CLAUDE.md added",
  ]);
  expect(apiary.parts[0].runs).toMatch(/^SCALE_TOKEN=\S+token\} \S+ \S+server\.cjs /);
  expect(apiary.parts[4].runs).toBe("At 16:00, on Friday");
  expect(apiary.settings.map(({ key }) => key)).toEqual(["yard", "hives", "token", "UNIT", "WEATHER_KEY"]);
  expect(apiary.unhonoured.join("\n")).toMatch(
    /Hooks are not run: Stop.*approves nothing.*`touch .*model is ignored.*mail is left out/s,
  );
  expect([summary(papers), summary(far), far.version]).toEqual([
    ["skill/deeds added"],
    ["skill/distant added"],
    commit.slice(0, 7),
  ]);
  expect(summary(custom).join()).toBe(
    "server/db added off,skill/a added,skill/b added,command/git:clean_up added,agent/helper added off",
  );
  expect(custom.unhonoured).toEqual([
    "Language servers are not started.",
    expect.stringContaining('"../x" is left out'),
  ]);
  expect(await refusal(preview("packed"))).toContain("checksum");
  expect(await refusal(post("catalogues", { source: "apiary@farm" }))).toContain("the repository of farm");
  for (const one of [catalogue, ...previews]) await discard(one);
  expect(await traces()).toEqual(clean);
});

test("an install that fails at its last write, or is cut off by a kill, leaves nothing", thorough, async () => {
  const catalogue = await post("catalogues", { source: folderOf(farm) });
  const { id } = await post("previews", { catalogue_id: catalogue.id, name: "apiary" });
  const install = (settings) => refusal(post(`previews/${id}/install`, { settings }));
  expect(await install({})).toContain("Scale token needs a value");
  expect(await install({ token, hives: "0" })).toContain("settings.hives: Give at least 1");
  const sabotage = (sql) => inDatabase("roost.db", (database) => database.exec(sql));
  sabotage("CREATE TRIGGER broken BEFORE INSERT ON schedules BEGIN SELECT RAISE(ABORT, 'no room'); END");
  expect(await install({ token })).toContain("no room");
  expect(await traces()).toEqual({ ...clean, packages: [catalogue.id, id].sort() });

  // The secrets are stored and the transaction is under way when the kill comes.
  const endless = "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n LIMIT 1e9) SELECT count(*) FROM n)";
  sabotage(`DROP TRIGGER broken; CREATE TRIGGER stuck BEFORE INSERT ON schedules BEGIN SELECT ${endless}; END`);
  const pending = install({ token });
  await eventually(() => readFileSync(join(roost.home, "secrets.json"), "utf8").split(token).length > 2);
  process.kill(roost.pid, "SIGKILL");
  await pending;
  sabotage("DROP TRIGGER stuck");
  roost = await strike(roost, "host");
  await expect.poll(traces).toEqual(clean);
});

test("a plugin installs, works from a chat, updates with the owner's choices, and goes without a trace", async () => {
  const installed = await cli(
    ["install", "ann/farm", "apiary", "--set", "token", "--set", "yard=south", "--yes"],
    token,
  );
  expect([installed.stdout, installed.stderr]).toEqual([
    expect.stringMatching(/^Installed apiary 1.0.0/),
    expect.stringMatching(/server\.cjs.*Not honoured/s),
  ]);
  const firstPid = await serverPid();
  await eventually(async () => (await list("/mcp/servers"))[0].tools[0]);
  expect((await list("/extensions")).find(({ name }) => name === "apiary")).toMatchObject({
    state: "needs-owner",
    notice: expect.stringContaining("WEATHER_KEY"),
  });

  const chat = await openChat(roost, {});
  const weigh = async () => toolResults(await chat.play(wrapped("mcp__scale__weigh"))).at(-1).text;
  const sent = async (text) => {
    await say(roost, chat.id, text);
    await chat.settled();
    return requests.findLast(({ body }) => body.tools).body.messages.at(-1).content;
  };
  expect(await weigh()).toBe(`south kg ${token.length}`);
  expect(await sent('/apiary:feed "hive 7" fondant')).toMatch(
    /\(run `touch \/\S+\/ran`.*Give hive 7 some fondant\..*wear a veil\. It costs \$1\./s,
  );
  expect(await sent("/split")).toMatch(
    /files of its plugin.*Split in south with \[a secret.* mcp__scale__weigh.*\nskill_read: /s,
  );
  const read = wrapped("skill_read", { name: "apiary:split", path: "../../connectors.md" });
  expect(toolResults(await chat.play(read)).at(-1).text).toBe("The scale is a connector.");
  expect(dataFile("ran")).toBeUndefined();

  const [inspector, swarm] = await list("/schedules");
  expect([inspector, swarm]).toMatchObject([
    { cron: "0 16 * * 5", paused: false },
    { name: "apiary:swarm", paused: true },
  ]);
  await roost.api("POST", `/schedules/${inspector.id}/run`);
  await eventually(async () => (await list(`/schedules/${inspector.id}/runs`))[0].status === "succeeded");
  expect(requests.some(({ body }) => JSON.stringify(body).includes("Inspect every frame."))).toBe(true);

  const { id: agent_id } = await roost.api("POST", "/agents", { name: "Kept out", denied: ["claude-plugin:apiary"] });
  const names = async (query) =>
    (await list(`/capabilities?q=scale+weigh+split${query}`)).map(({ name }) => name).join();
  expect([await names(""), await names(`&agent_id=${agent_id}`)]).toEqual([
    expect.stringContaining("mcp__scale__weigh"),
    expect.not.stringMatching(/scale|apiary/),
  ]);
  await roost.api("DELETE", `/agents/${agent_id}`);

  await change({ parts: { "command/feed": false } });
  await roost.api("PATCH", `/schedules/${swarm.id}`, { cron: "0 7 * * *", paused: false });
  const weather = (await list("/mcp/servers"))[1];
  await roost.api("PATCH", `/mcp/servers/${weather.id}`, { enabled: false, oauth: { client_id: "mine" } });
  expect((await cli(["update", "apiary"])).stdout).toBe("apiary is up to date.\n");
  expect(await serverPid()).toBe(firstPid);

  Object.assign(farm, {
    "plugins/apiary/.claude-plugin/plugin.json": { ...manifest, version: "1.1.0" },
    "plugins/apiary/agents/inspector.md": agent("inspector", "It runs every weekday morning."),
    "plugins/apiary/agents/swarm.md": agent("swarm", "Runs monthly."),
    "plugins/apiary/skills/merge/SKILL.md": skill("merge"),
  });
  delete farm["plugins/apiary/skills/split/SKILL.md"];
  const update = await post("apiary/previews");
  expect(summary(update).filter((line) => !line.endsWith("same"))).toEqual([
    "server/scale changed",
    "server/weather same off",
    "skill/merge added",
    "command/feed same off",
    "agent/inspector changed",
    "agent/swarm changed",
    "skill/split removed",
  ]);
  // What is installed is what was previewed, whatever the source holds by now.
  farm["plugins/apiary/skills/late/SKILL.md"] = skill("late");
  expect(await post(`previews/${update.id}/install`)).toMatchObject({ version: "1.1.0" });
  const state = async () => ({
    commands: (await list("/commands")).map(({ name }) => name).filter((name) => name.startsWith("apiary")),
    crons: (await list("/schedules")).flatMap(({ cron, paused }) => (paused ? [] : cron)).sort(),
    servers: (await list("/mcp/servers")).map(({ enabled, oauth }) => [enabled, oauth?.client_id]),
  });
  const updated = await state();
  expect(updated).toEqual({
    commands: ["apiary:merge", "apiary:inspector", "apiary:swarm"],
    crons: ["0 7 * * *", "0 9 * * 1-5"],
    servers: [
      [true, undefined],
      [false, "mine"],
    ],
  });
  await change({ enabled: false });
  expect(await state()).toMatchObject({
    commands: [],
    crons: [],
    servers: [
      [false, undefined],
      [false, "mine"],
    ],
  });
  await change({ enabled: true, settings: { UNIT: "lb" } });
  expect([await state(), await weigh()]).toEqual([updated, `south lb ${token.length}`]);

  const other = await post("catalogues", { source: join(folderOf(farm), "plugins/apiary") });
  expect(await refusal(post("previews", { catalogue_id: other.id, name: "apiary" }))).toContain(
    "is installed from ann/farm",
  );
  await discard(other);
  const seen = [
    requests,
    await list("/claude-plugins"),
    await list("/mcp/servers"),
    await list("/activity"),
    roost.log(),
    update,
  ];
  const stored = ["roost.db", "roost.db-wal"].map((file) => readFileSync(join(roost.home, file), "latin1"));
  expect([JSON.stringify(seen), ...stored].filter((text) => text.includes(token))).toEqual([]);

  const lastPid = await serverPid();
  await expect.poll(clocks).toHaveLength(1);
  await roost.api("DELETE", "/claude-plugins/apiary");
  expect(survivors([firstPid, lastPid])).toEqual([]);
  for (const { id } of await list("/sessions?unattended=true")) await roost.api("DELETE", `/sessions/${id}`);
  await expect.poll(traces).toEqual(clean);
  await expect.poll(clocks).toEqual([]);
});
