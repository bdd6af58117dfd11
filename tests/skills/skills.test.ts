import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { folderOf, startGitHub, zipOf } from "../support/archives.ts";
import { say } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { strike } from "../support/kills.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { runRoost, startRoost } from "../support/roost.ts";
import { call, followScript, openChat, shell, toolResults, wrapped } from "../support/script.ts";

const skill = (name, body = "Do it.", more = "") =>
  `---\nname: ${name}\ndescription: About ${name}\n${more}---\n${body}\n`;
const logo = Buffer.from([137, 80, 78, 71, 0, 255]);
const hits = [
  { id: "ann/kit/tea", skillId: "tea", name: "Tea", installs: 12, source: "ann/kit" },
  { id: "a.example/x", skillId: "x", name: "x", installs: 1, source: "a.example" },
];
const github = await startGitHub(
  {
    "ann/kit@HEAD": {
      "skills/tea/SKILL.md": skill("tea"),
      ".claude/skills": { link: "../skills" },
      "skills/jam/SKILL.md": skill("jam"),
    },
  },
  { "/api/search": (response) => response.end(JSON.stringify({ query: "tea", skills: hits })) },
);
let roost = await startRoost({ env: { ...github.env, ROOST_SKILLS_DIRECTORY_URL: github.url } });
const { model, requests } = await addProvider(roost, followScript, { window: 8000 });
const cli = (...args) => runRoost(["skills", ...args], roost);
const packages = () => readdirSync(join(roost.home, "packages"));
const own = async () => (await roost.api("GET", "/skills")).data.filter(({ built_in }) => !built_in);
const refusal = async (...args) => (await (await roost.request(...args)).json()).error.message;
const bytesAt = async (path) => Buffer.from(await (await roost.request("GET", path)).arrayBuffer());
const install = ({ id }, body = {}) => roost.api("POST", `/skills/previews/${id}/install`, body);

async function upload(name, body) {
  const headers = { authorization: `Bearer ${roost.token}` };
  return (await fetch(`${roost.url}/skills/previews/upload?name=${name}`, { method: "POST", headers, body })).json();
}

test("a SKILL.md with a BOM, CRLF and a colon in its description loads, and its files can be used", async () => {
  const main =
    "\ufeff---\r\nname: Bee Keeping\r\ndescription: Use when: hives swarm\r\nallowed-tools: Bash shell_run\r\n---\r\nCalm $ARGUMENTS.\r\n";
  const files = {
    "skill.md": main,
    "references/queens.md": "One\nTwo\nThree",
    "assets/logo.png": logo,
    "scripts/count.sh": { script: "#!/bin/sh\necho 42 frames" },
  };
  const preview = await upload("bees.skill", zipOf(files, "bees/"));
  expect(preview.skills).toMatchObject([
    {
      name: "bee-keeping",
      description: "Use when: hives swarm",
      scripts: ["scripts/count.sh"],
      errors: [expect.stringContaining("name takes")],
    },
  ]);
  await install(preview);

  const folder = temporaryFolder();
  const chat = await openChat(roost, { model, working_folder: folder });
  const name = "bee-keeping";
  const view = await chat.play(
    call("capabilities_discover", { query: "my hives swarm" }),
    call("capabilities_load", { name }),
    wrapped("skill_read", { name, path: "references/queens.md", start_line: 2 }),
    wrapped("skill_read", { name, path: "../../../token" }),
    wrapped("skill_copy", { name, file: "assets/logo.png", path: "out/logo.png" }),
  );
  const [found, loaded, read, outside] = toolResults(view);
  expect(requests.at(-1).body.messages[0].content).toContain("bee-keeping (Use when: hives swarm), commit,");
  expect(found.text).toMatch(/^bee-keeping \(skill\)/);
  expect(loaded.view.tools).toEqual(["skill_read", "skill_copy"]);
  expect([read.text, outside.outcome]).toEqual(["Two\nThree\n[Lines 2-3 of 3.]", "failed"]);
  expect(readFileSync(join(folder, "out/logo.png"))).toEqual(logo);
  await roost.api("POST", `/sessions/${chat.id}/undo`, { turn_id: view.messages[0].id });
  expect(readdirSync(folder)).toEqual([]);

  // The skill lists shell_run among its allowed tools, and the script asks all the same.
  const home = /full path, in (\S+)/.exec(loaded.text)[1];
  expect((await chat.play(shell(`${home}/scripts/count.sh`))).approvals).toHaveLength(1);
  expect(toolResults(await chat.answer("allow")).at(-1).text).toContain("42 frames");

  await say(roost, chat.id, "/bee-keeping the north hive");
  await chat.settled();
  expect(requests.at(-1).body.messages.at(-1).content).toContain("Calm the north hive.\n</skill>");
});

test("a skill longer than the model's window is read in parts, with no line lost", async () => {
  const lines = Array.from({ length: 900 }, (_, index) => `Rule ${index} is a rule about one thing or another.`);
  await roost.api("POST", "/skills", { name: "long", description: "Rules", instructions: lines.join("\n") });
  const chat = await openChat(roost, { model });
  const [{ text }] = toolResults(await chat.play(call("capabilities_load", { name: "long" })));
  const next = JSON.parse(/read on with skill_read (.*)\.\]/.exec(text)[1]);
  const { text: more } = toolResults(await chat.play(wrapped("skill_read", next))).at(-1);
  const seen = `${text}\n${more}`.match(/^Rule .*/gm);
  expect([seen.length > 150, seen]).toEqual([true, lines.slice(0, seen.length)]);

  const named = await openChat(roost, { model });
  await say(roost, named.id, "/long");
  expect((await named.settled()).messages.at(-1).text).toBe("Done");
  expect(requests.at(-1).body.messages[1].content).toMatch(/Rule 0 .*\[Lines 1-\d+ of 900/s);
  await roost.api("DELETE", "/skills/long");
});

test("each export imports as the same skill, and an edit is checked and atomic", async () => {
  const before = await roost.api("GET", "/skills/bee-keeping");
  const zip = await bytesAt("/skills/bee-keeping/export");
  expect(Object.keys(unzipSync(zip))).toContain("bee-keeping/SKILL.md");
  const again = await upload("b.zip", zip);
  expect(again.skills[0].effect).toBe("none");
  const json = await upload("b.json", await bytesAt("/skills/bee-keeping/export?format=json"));
  expect(await refusal("POST", `/skills/previews/${json.id}/install`, {})).toContain("A different skill named");
  await install(json, { replace: true });
  expect(await roost.api("GET", "/skills/bee-keeping")).toMatchObject({
    id: before.id,
    description: before.description,
    files: before.files,
  });
  expect(await bytesAt("/skills/bee-keeping/files/assets/logo.png")).toEqual(logo);
  const markdown = await upload(
    "b.md",
    Buffer.from(`\ufeff${await bytesAt("/skills/bee-keeping/export?format=md")}`, "utf16le"),
  );
  expect(markdown.skills).toMatchObject([{ name: "bee-keeping", description: before.description, files: 1 }]);
  for (const { id } of [again, markdown]) await roost.api("DELETE", `/skills/previews/${id}`);

  const kept = packages();
  for (const [body, why] of [
    [{ text: "---\nname: bees\n---\nx" }, "description is missing"],
    [{ text: skill("bees"), files: { "../x": { text: "x" } } }, "leads outside"],
    [{ files: { "assets/LOGO.png": { text: "x" } } }, "letter case"],
    [{ files: { "SKILL.md": null } }, "skill's text"],
  ]) {
    expect(await refusal("PATCH", "/skills/bee-keeping", body)).toContain(why);
  }
  expect([kept.length, packages()]).toEqual([1, kept]);
  const files = { "assets/logo.png": null, "references/new.md": { text: "New" } };
  const edited = await roost.api("PATCH", "/skills/bee-keeping", { text: skill("bees"), files });
  expect(edited.files.map(({ path }) => path)).toEqual([
    "references/new.md",
    "references/queens.md",
    "scripts/count.sh",
  ]);
  await roost.api("DELETE", "/skills/bees");
  expect(packages()).toEqual([]);
});

test("a bad source leaves nothing, and neither does a preview that a kill cuts off", thorough, async () => {
  for (const [name, body, why] of [
    ["a.zip", zipOf({ "a/SKILL.md": skill("a"), "a/../../x": "x" }), "leads outside"],
    ["a.zip", zipOf({ "a.txt": "x", "notes.md": "# Notes" }), "holds no skill"],
    ["a.json", '{"name": "a"}', 'no "instructions"'],
    ["a.md", "<!DOCTYPE html><p>", "web page"],
    ["a.skill", "Sign in first", "not an archive"],
    ["a.png", logo, "not text"],
  ]) {
    expect((await upload(name, body)).error.message).toContain(why);
  }
  expect(packages()).toEqual([]);
  const preview = await upload(
    "a.json",
    JSON.stringify({ skills: [{ name: "A b", instructions: "# Hi\n\nGreets." }, 3] }),
  );
  expect(preview.skills).toMatchObject([{ name: "a-b", description: "Greets." }, { problem: expect.any(String) }]);
  roost = await strike(roost, "host");
  await expect.poll(packages).toEqual([]);
  expect(await refusal("POST", `/skills/previews/${preview.id}/install`, {})).toContain("Preview it again");
});

test("the command line searches, imports, updates and validates", thorough, async () => {
  expect(github.requests).toEqual([]);
  expect((await cli("search", "green", "tea")).stdout).toMatch(/INSTALLS\ntea +ann\/kit +12\nLook/);
  expect(github.requests[0].url).toBe("/api/search?q=green+tea&limit=20");
  const unasked = await cli("import", "ann/kit");
  expect([unasked.code, unasked.stderr]).toEqual([1, expect.stringMatching(/^jam\n[^!]*tea\n[^!]*Add --yes/)]);
  expect((await cli("import", "https://skills.sh/ann/kit/tea", "--yes")).stdout).toBe("Installed /tea.\n");
  await roost.api("PATCH", "/skills/tea", { enabled: false });
  github.repositories["ann/kit@HEAD"]["skills/tea/SKILL.md"] = skill("tea", "Steep it.");
  await cli("update", "tea", "--yes");
  expect(await roost.api("GET", "/skills/tea")).toMatchObject({ enabled: false, text: skill("tea", "Steep it.") });
  expect([(await own()).length, packages().length]).toEqual([1, 1]);
  const { data } = await roost.api("GET", "/activity?kind=request&purpose=search");
  expect(data).toMatchObject([{ detail: "GET /api/search" }]);
  const checked = await cli("validate", folderOf({ "SKILL.md": skill("tea") }));
  expect([checked.code, checked.stdout]).toEqual([1, expect.stringContaining("Make them the same")]);
});

test("the nine built-in skills are valid, name only tools that exist, and can be switched off or replaced", async () => {
  const builtIn = (await roost.api("GET", "/skills")).data.filter(({ built_in }) => built_in);
  expect(builtIn).toHaveLength(9);
  const { model } = await addProvider(roost, followScript, { id: "wide" });
  const named = new Set();
  for (const { name } of builtIn) {
    const { text } = await roost.api("GET", `/skills/${name}`);
    expect(await roost.api("POST", "/skills/validate", { text, folder: name })).toMatchObject({ valid: true });
    const listed = /allowed-tools: (.*)/.exec(text)[1].split(" ");
    for (const tool of listed) named.add(tool);
    expect(listed).toEqual(expect.arrayContaining(text.replace("read_only", "").match(/\b[a-z]+_[a-z_]+\b/g)));
  }
  const chat = await openChat(roost, { model, working_folder: temporaryFolder() });
  const loads = ["commit", ...named].map((name) => call("capabilities_load", { name }));
  const results = toolResults(await chat.play(loads));
  expect(results.filter(({ outcome }) => outcome !== "succeeded")).toEqual([]);
  expect(results[0].view.tools).toEqual(["git_status", "git_diff", "git_commit"]);

  expect(await refusal("DELETE", "/skills/commit")).toContain("is built in");
  await roost.api("PATCH", "/skills/tidy", { enabled: false });
  await roost.api("POST", "/skills/commit/copy", { name: "commit" });
  const commands = (await roost.api("GET", "/commands")).data.map(({ name }) => name);
  expect(commands.filter((name) => /tidy|commit|tea/.test(name))).toEqual(["commit"]);
  expect((await own()).map(({ name }) => name)).toContain("commit");
});
