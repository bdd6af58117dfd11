import { execSync, spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { createChanges } from "../../native-host/changes/index.ts";
import { homeLayout } from "../../native-host/home/layout.ts";
import { projectRoot, temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { folderWith, textOf, treeOf } from "./folder.ts";

// Bundled, as it is started some forty times.
const script = join(projectRoot, ".cache/killed-host.mjs");
const entryPoints = [join(import.meta.dirname, "killed-host.ts")];
buildSync({
  entryPoints,
  outfile: script,
  bundle: true,
  format: "esm",
  platform: "node",
  external: ["write-file-atomic"],
});

const start = (home) => createChanges(homeLayout({ ROOST_HOME: home }), console);

/** Calls `trial` with a kill at each step in turn, until the work ends before the kill. Answers with the kills' count. */
async function atEveryStep(trial) {
  for (let killAt = 1; ; killAt++) {
    const home = temporaryFolder();
    let ended = false;
    await trial(home, (method, input) => {
      const { status, signal, stderr } = spawnSync(process.execPath, [
        script,
        JSON.stringify({ home, method, input, killAt }),
      ]);
      ended = status === 0;
      if (!ended) expect(signal, String(stderr)).toBe("SIGKILL");
    });
    if (ended) return killAt - 1;
  }
}

const cause = { chat: "chat", effect: "effect", turn: "turn", tool: "file_edit" };

test("killed at any step, an edit is made exactly once and can be undone", async () => {
  const kills = await atEveryStep(async (home, runKilled) => {
    const folder = folderWith({ f: "a" });
    const input = { ...cause, folder, path: "f", edit: { old_string: "a", new_string: "aa", replace_all: true } };
    runKilled("edit", input);
    const changes = start(home);
    expect(await changes.edit(input)).toMatchObject({ replacements: 1 });
    expect([readdirSync(folder), textOf(folder, "f")]).toEqual([["f"], "aa"]);
    await changes.undo({ chat: "chat", change_id: "effect", folder });
    expect(textOf(folder, "f")).toBe("a");
  });
  expect(kills).toBeGreaterThan(5);
});

test("a write that is tried again never overwrites what the owner wrote after the kill", async () => {
  const contents = [];
  await atEveryStep(async (home, runKilled) => {
    const folder = folderWith({ f: "a" });
    const input = { ...cause, folder, path: "f", edit: { content: "agent" } };
    runKilled("edit", input);
    writeFileSync(join(folder, "f"), "owner");
    await start(home)
      .edit(input)
      .catch((error) => expect(error.message).toContain("left alone"));
    contents.push(textOf(folder, "f"));
  });
  // Before the journal's first entry the write has not begun, and simply happens later.
  expect(contents.join(" ")).toMatch(/^(agent ){0,2}(owner ?){5,}$/);
});

test("killed at any step, an undo is finished by the next start or has not begun", thorough, async () => {
  const kills = await atEveryStep(async (home, runKilled) => {
    const folder = folderWith({ a: "1", "sub/b": "2", "sub/.git/HEAD": "3" });
    const before = treeOf(folder);
    const changes = start(home);
    await changes.before({ ...cause, folder, label: "" });
    execSync("echo x > a; mv sub moved", { cwd: folder });
    await changes.after(cause);
    const [after, input] = [treeOf(folder), { chat: "chat", turn_id: "turn", folder }];
    runKilled("undo", input);
    const restarted = start(home);
    const isDone = (await restarted.undos({ chat: "chat" })).length > 0;
    expect(treeOf(folder)).toEqual(isDone ? before : after);
    expect(await restarted.undo(input)).toMatchObject({ repeated: isDone });
    expect(treeOf(folder)).toEqual(before);
  });
  expect(kills).toBeGreaterThan(8);
});
