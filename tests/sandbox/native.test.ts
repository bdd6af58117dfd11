import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { thorough } from "../support/lanes.ts";
import { startRoost } from "../support/roost.ts";
import { call, shell, toolResults, wrapped } from "../support/script.ts";
import { sandboxSuite } from "./suite.ts";

const roost = await startRoost();
const { agent, newAgent } = await sandboxSuite(roost, { backend: "native" });

test("an agent is shown its SOUL.md in the next chat, unless that is a link", async () => {
  await agent.run("echo 'I keep scripts in ~/bin.' >> SOUL.md");
  await agent.run(`ln -sf ${join(roost.home, "token")} SOUL.md`);
  expect(JSON.stringify(agent.provider.requests.at(-1).body.messages)).toContain("I keep scripts in ~/bin.");
  await agent.run("rm SOUL.md");
  const token = readFileSync(join(roost.home, "token"), "utf8").trim();
  expect(JSON.stringify(agent.provider.requests.at(-1).body.messages)).not.toContain(token);
});

test("the owner can run a command in it in local-only mode", async () => {
  await roost.api("PATCH", "/settings", { local_only: true });
  const { id } = await roost.api("POST", "/agents", { name: "Offline", sandbox: true });
  const events = await (await roost.request("POST", `/agents/${id}/sandbox/exec`, { argv: ["true"] })).text();
  await roost.api("PATCH", "/settings", { local_only: false });
  expect(events).toContain('"exit_code":0');
});

test("denials and plan mode hold inside, and so does a subagent", thorough, async () => {
  const strict = await newAgent({ denied: ["rm"], features: { delegation: true } });
  expect(await strict.run("touch a && rm a", wrapped("git_status"))).toEqual([
    expect.stringContaining('denied "rm"'),
    expect.stringContaining("does not work in a sandbox"),
  ]);
  expect(await strict.runIn({ mode: "plan" }, "touch a", "ls")).toEqual([
    expect.stringContaining("plan mode only reads"),
    "SOUL.md\n[Exit code 0]",
  ]);
  const task = `<<${JSON.stringify([shell("echo child > made")])}>>`;
  await strict.run(wrapped("delegate", { agent: "Roost", task }));
  expect(readFileSync(join(strict.home, "made"), "utf8")).toBe("child\n");
});

test("a file from inside is shared, and a missing one is named", async () => {
  const chat = await agent.chat();
  const view = await chat.play(
    shell("printf 'a,b\\n1,2\\n' > /tmp/Table.csv"),
    wrapped("share_artifact", { path: "/tmp/Table.csv" }),
    call("file_read", { path: "/tmp/table.txt" }),
  );
  const [, shared, missing] = toolResults(view);
  expect(shared.view).toMatchObject({ kind: "artifact", name: "Table.csv", bytes: 8 });
  expect(missing.text).toBe("/tmp/table.txt does not exist. Did you mean /tmp/Table.csv?");
});
