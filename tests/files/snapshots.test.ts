/** The host's store of changes, on real folders and commands. */

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { symlink } from "node:fs/promises";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { createChanges } from "../../native-host/changes/index.ts";
import { limits } from "../../native-host/changes/limits.ts";
import { homeLayout } from "../../native-host/home/layout.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { folderWith, textOf, treeOf } from "./folder.ts";

vi.mock("node:fs/promises", { spy: true });

const stated = { ...limits };
afterEach(() => {
  Object.assign(limits, stated);
  vi.useRealTimers();
});

function open(folder, home = temporaryFolder()) {
  const changes = createChanges(homeLayout({ ROOST_HOME: home }), console);
  let count = 0;
  return {
    home,
    changes,
    copies: () => readdirSync(join(home, "undo/copies")),
    async run(label, chat = "chat") {
      const cause = { chat, effect: `e${++count}`, turn: "turn", tool: "shell_run", label, folder };
      await changes.before(cause);
      execSync(label, { cwd: folder, stdio: "ignore" });
      return changes.after(cause);
    },
    undo: (choice = { turn_id: "turn" }, chat = "chat") => changes.undo({ chat, folder, ...choice }),
  };
}

const large = "x".repeat(2000);
function sample() {
  limits.fileBytes = 1000;
  const files = {
    a: "1",
    b: "2",
    "sub/c": "3",
    "sub/deep/d": "4",
    "sub/node_modules/m/e": "5",
    big: large,
    big2: `${large}y`,
  };
  const folder = folderWith(files);
  execSync("mkdir empty; ln -s a link; chmod 755 b", { cwd: folder });
  return folder;
}

test.each([
  "echo new > a; rm b; echo x > n; mkdir -p x/y/z",
  "chmod 600 a; chmod 700 sub; rmdir empty; ln -sf b link",
  "mv sub moved; mkdir videos; mv big videos/",
  "mv big t; mv big2 big; mv t big2",
  "rm a; mkdir a; echo x > a/f; rm -r sub/deep; echo y > sub/deep",
  "mv sub/deep elsewhere; ln -s ../elsewhere sub/deep",
  "mv big a",
  "touch 'new\nline' ./-rf 'é ☃'",
])("undo takes back `%s`", async (command) => {
  const folder = sample();
  const [before, { run, undo }] = [treeOf(folder), open(folder)];
  expect(await run(command)).not.toEqual([]);
  await undo();
  expect(treeOf(folder)).toEqual(before);
});

test("any run of commands in a turn is taken back exactly", thorough, async () => {
  const name = fc.constantFrom("a", "b", "sub", "sub/c", "sub/deep", "empty", "empty/x", "link", "n", "n/m");
  const command = fc
    .tuple(
      fc.constantFrom("mv X Y", "cp -RP X Y", "rm -r X", "mkdir -p X", "echo $$ >> X", "ln -s X Y", "chmod 711 X"),
      name,
      name,
    )
    .map(([form, x, y]) => form.replace("X", x).replace("Y", y));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(command, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 }),
      async (runs) => {
        const folder = sample();
        rmSync(join(folder, "sub/node_modules"), { recursive: true });
        const [before, { run, undo }] = [treeOf(folder), open(folder)];
        for (const commands of runs) await run(`${commands.join("; ")}; true`);
        await undo();
        expect(treeOf(folder)).toEqual(before);
      },
    ),
    { seed: 5, numRuns: Number(process.env.ROOST_UNDO_RUNS ?? 20) },
  );
});

test("a folder that a command deleted comes back, with its files' dates", async () => {
  const folder = folderWith({ "sub/a": "1" });
  utimesSync(join(folder, "sub/a"), 1e9, 1e9);
  const { run, undo } = open(folder);
  await run('rm -r "$PWD"');
  await undo();
  expect(statSync(join(folder, "sub/a")).mtimeMs).toBe(1e12);
});

test("what has no copy is named, and the file that took its place is not removed", async () => {
  const folder = sample();
  const { run, undo } = open(folder);
  await run("gzip big; echo z > a; mkdir made made/node_modules");
  const said = (await undo()).cannot_undo.join("\n");
  for (const part of [
    /larger than.*: big\./,
    /other copy: big\.gz/,
    /no copy: made\/node_modules\//,
    /other files: made\//,
    /outside the working folder/,
    /inside sub\/node_modules/,
  ]) {
    expect(said).toMatch(part);
  }
  expect([textOf(folder, "a"), existsSync(join(folder, "big.gz"))]).toEqual(["1", true]);
});

test("a file moved in from outside is set aside, not destroyed", async () => {
  const [outside, folder] = [folderWith({ thesis: "years" }), folderWith()];
  const { run, undo } = open(folder);
  await run(`mv ${outside}/thesis .`);
  const { removed_to } = await undo();
  expect([treeOf(folder), textOf(removed_to, "thesis")]).toEqual([{}, "years"]);
});

test("a huge folder is covered nearest first, and the rest is named", async () => {
  limits.entries = 5;
  const folder = folderWith({ top: "1", ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`many/${n}`, "x"])) });
  const { run, undo } = open(folder);
  expect(await run("rm top; mv many/1 .")).toHaveLength(2);
  expect((await undo()).cannot_undo[0]).toMatch(/limits of a snapshot: many\//);
  expect(readdirSync(folder)).toEqual(["1", "many", "top"]);
});

test("a link put in a folder's place since is never written through", async () => {
  const [outside, folder] = [folderWith(), folderWith({ "sub/a": "1", b: "2" })];
  const { run, undo } = open(folder);
  await run("rm sub/a b");
  execSync(`rmdir sub; ln -s ${outside} sub`, { cwd: folder });
  await expect(undo()).rejects.toThrow("Changed since: sub.");
  expect([treeOf(outside), readdirSync(folder)]).toEqual([{}, ["sub"]]);
});

test("a damaged copy refuses the whole undo", async () => {
  const folder = folderWith({ a: "1", b: "2" });
  const { run, undo, home, copies } = open(folder);
  await run("rm a b");
  for (const name of copies())
    if (textOf(home, `undo/copies/${name}`) === "2") writeFileSync(join(home, "undo/copies", name), "3");
  await expect(undo()).rejects.toThrow("damaged for b");
  expect(treeOf(folder)).toEqual({});
});

test("an undo that fails halfway puts back what it had done, and can be tried again", async () => {
  const folder = sample();
  const [before, { run, undo }] = [treeOf(folder), open(folder)];
  await run("echo new > a; mv big sub/; rm b link; mkdir made; echo x > made/n");
  const after = treeOf(folder);
  vi.mocked(symlink).mockRejectedValueOnce(new Error("EIO"));
  await expect(undo()).rejects.toThrow("Nothing was undone. EIO");
  expect(treeOf(folder)).toEqual(after);
  await undo();
  expect(treeOf(folder)).toEqual(before);
});

test("after a kill, a command is charged only with what changed while Roost lived", async () => {
  const folder = folderWith({ log: "", mine: "old" });
  const { changes, home } = open(folder);
  await changes.before({ chat: "chat", effect: "e", turn: "turn", tool: "shell_run", label: "x", folder });
  writeFileSync(join(folder, "log"), "line\n");
  execSync("sleep 0.1; echo later > mine", { cwd: folder });
  // The last heartbeat, and the second allowed after it, end between the two writes.
  const killed = (statSync(join(folder, "mine")).ctimeMs - 1050) / 1000;
  const copy = temporaryFolder();
  execSync(`cp -R ${home}/undo ${copy}`);
  for (const name of readdirSync(join(copy, "undo/open"))) utimesSync(join(copy, "undo/open", name), killed, killed);
  expect((await open(folder, copy).undo()).cannot_undo[0]).toMatch(/after Roost was stopped.*mine/);
  expect([textOf(folder, "log"), textOf(folder, "mine")]).toEqual(["", "later\n"]);
});

test("content is stored once, never from the home, and goes with the last chat that needs it", async () => {
  const folder = folderWith({ a: "same", b: "same" });
  mkdirSync(join(folder, "home"));
  const { run, undo, changes, home, copies } = open(folder, folderWith({ token: "secret" }, join(folder, "home")));
  await run("rm a", "one");
  expect(await run("rm b; echo x > home/new", "two")).toEqual([{ path: "b", kind: "deleted" }]);
  await changes.erase({ chat: "one" });
  expect(copies().map((name) => textOf(home, `undo/copies/${name}`))).toEqual(["same"]);
  await undo(undefined, "two");
  await changes.erase({ chat: "two" });
  expect([textOf(folder, "b"), copies(), readdirSync(join(home, "undo/chats"))]).toEqual(["same", [], []]);
});

test("a change expires after its days, and says so", async () => {
  const folder = folderWith({ a: "1" });
  const { run, undo, changes, copies } = open(folder);
  await run("rm a");
  vi.setSystemTime(Date.now() + 31 * 86_400_000);
  await run("true", "other");
  await expect(undo()).rejects.toThrow("kept for 30 days");
  expect(await changes.list({ chat: "chat", limit: 9, offset: 0 })).toMatchObject([{ state: "expired" }]);
  expect(copies()).toEqual([]);
});
