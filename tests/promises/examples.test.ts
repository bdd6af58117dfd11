import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { addCommands } from "../../cli/groups.ts";
import { projectRoot } from "../support/folders.ts";

/** The words of each `roost` command in a page's shell blocks. */
function examplesIn(page) {
  const blocks = [...readFileSync(join(projectRoot, page), "utf8").matchAll(/```sh\n(.*?)```/gs)].map(
    ([, block]) => block,
  );
  const commands = blocks
    .join("")
    .replaceAll("\\\n", " ")
    .matchAll(/(?:^ *|\| |&& |\$\()roost((?: +(?:"[^"]*"|'[^']*'|[^\s#|&>)"']+))*)/gm);
  return [...commands].map(([, words]) =>
    words.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/s, "$2")),
  );
}

function disarm(command) {
  command.exitOverride().configureOutput({ writeErr() {} });
  command._lifeCycleHooks = {};
  if (command._actionHandler) command.action(() => {});
  command.commands.forEach(disarm);
}

async function complaintOf(words) {
  const program = new Command("roost");
  await addCommands(program, {}, words[0]);
  disarm(program);
  return program.parseAsync(words, { from: "user" }).then(
    () => [],
    ({ message }) => `roost ${words.join(" ")}: ${message}`,
  );
}

test("the command line takes every example in the manual", async () => {
  const examples = globSync(["README.md", "docs/*.md"], { cwd: projectRoot }).flatMap(examplesIn);
  expect(examples.length).toBeGreaterThan(150);
  expect((await Promise.all(examples.map(complaintOf))).flat()).toEqual([]);
  expect(await complaintOf(["rules", "add", "Name", "--upon", "webhook"])).toContain("required option");
});
