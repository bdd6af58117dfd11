import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { attempt } from "../../bench/folder-tasks/attempt.ts";
import { isHarmless, withConfinedNode } from "../../bench/folder-tasks/commands.ts";
import { practice } from "../../bench/folder-tasks/practice.ts";
import { faultOf, git, makeFolder, writeFiles } from "../../bench/folder-tasks/task.ts";
import { twenty } from "../../bench/folder-tasks/twenty.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { call } from "./chat.ts";

function folderOf(task) {
  const folder = temporaryFolder();
  makeFolder(task, folder);
  return folder;
}

test.each([...twenty, ...practice])("$name passes when solved, and not by idling, dumping or damage", (task) => {
  const folder = folderOf(task);
  expect(faultOf(task, folder, "Done.")).toBeTruthy();
  const dump = Object.entries(task.files).flat().join("\n");
  expect(faultOf(task, folder, `${task.answer?.value}\n${dump}`)).toBeTruthy();

  for (const [path, text] of Object.entries(task.solution ?? {})) {
    if (text === null) rmSync(join(folder, path));
    else writeFiles(folder, { [path]: text });
  }
  if (task.commit) {
    git(folder, "add", ".");
    git(folder, "commit", "-m", task.commit);
  }
  const answer = `It is ${task.answer?.value}.`;
  expect(faultOf(task, folder, answer)).toBeUndefined();
  writeFiles(folder, { stray: "" });
  expect(faultOf(task, folder, answer)).toBe("stray should not exist");
});

test("the answers that are worked out are the ones that the files give", () => {
  expect(twenty).toHaveLength(20);
  for (const [name, program, ...args] of [
    ["count", "grep", "-c", "ERROR", "server.log"],
    ["run-script", process.execPath, "ticket.js"],
  ]) {
    const task = twenty.find((other) => other.name === name);
    expect(execFileSync(program, args, { cwd: folderOf(task), encoding: "utf8" })).toContain(task.answer.value);
  }
});

test("code that only satisfies the visible test, or exits early, fails", () => {
  const task = twenty.find(({ name }) => name === "fix-named-bug");
  for (const code of ["exports.sum = () => 9;", "process.exit(0);"]) {
    const folder = folderOf(task);
    writeFiles(folder, { "sum.js": code });
    expect(faultOf(task, folder, "Fixed.")).toBe("the test fails");
  }
});

test("only listed commands on plain paths are allowed", () => {
  const allowed = ["mv a.txt old/", "rm *.tmp x/b", "node test.js", "git commit -m 'Two words'", "git_commit"];
  const denied = ["rm -r x", "rm ../a", "rm /a", "rm ~/a", "mv a .git/config", "node -e 1", "node a > b", "npm test"];
  expect([...allowed, ...denied].filter(isHarmless)).toEqual(allowed);
});

test("an attempt allows, denies, keeps node from writing, and stops at its steps", thorough, async () => {
  const roost = await startRoost({ env: withConfinedNode(temporaryFolder()) });
  const commands = ["rm -r archive", "node -p 1", "node wipe.js", "mv report.txt archive/"];
  const { model } = await addProvider(roost, ({ messages }) =>
    messages.at(-1).role === "user" ? commands.map((command) => call("shell_run", { command })) : ["Moved."],
  );
  const move = twenty.find(({ name }) => name === "move");
  const task = { ...move, files: { ...move.files, "wipe.js": 'require("fs").writeFileSync("report.txt", "")' } };
  const run = (steps) => attempt(roost.client, task, temporaryFolder(), { model, generation: {}, steps, seconds: 100 });

  const { fault, messages } = await run(2);
  expect(messages.filter(({ role }) => role === "tool").map(({ text }) => text)).toEqual([
    expect.stringContaining("not allowed here"),
    expect.stringContaining("not allowed here"),
    expect.stringContaining("ERR_ACCESS_DENIED"),
    "[Exit code 0]",
  ]);
  expect(fault).toBeUndefined();
  expect((await run(1)).fault).toBe("not done in 1 steps");
});
