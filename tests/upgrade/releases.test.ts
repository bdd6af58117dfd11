/**
 * Each `format-N/home.tar.gz` is a home that a release was killed in, beside what it had answered.
 * `ROOST_RELEASE=1 npm test -- tests/upgrade/releases` adds today's.
 */
import { execFileSync } from "node:child_process";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { lines, say, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { addProvider } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { furnish } from "./furnish.ts";

const leftOut = ["token", "secrets.json", "server.json", "logs", "models", "backups", "*.lock", "*-shm"];

test.runIf(process.env.ROOST_RELEASE)("today's home is kept", async () => {
  const roost = await startRoost();
  const answers = {};
  for (const path of await furnish(roost)) answers[path] = await roost.api("GET", path);
  await roost.stop("SIGKILL");
  const { format } = JSON.parse(readFileSync(join(roost.home, "home.json"), "utf8"));
  const folder = join(import.meta.dirname, `format-${format}`);
  mkdirSync(folder);
  writeFileSync(join(folder, "answers.json"), JSON.stringify(answers, null, 2));
  execFileSync("tar", [
    "czf",
    join(folder, "home.tar.gz"),
    ...leftOut.map((name) => `--exclude=${name}`),
    "-C",
    roost.home,
    ".",
  ]);
  expect(Object.keys(answers).length).toBeGreaterThan(10);
});

test.for(globSync("format-*/home.tar.gz", { cwd: import.meta.dirname }).map((file) => dirname(file)))(
  "%s answers all that it did, and its chat goes on",
  async (format) => {
    const [folder, home] = [join(import.meta.dirname, format), temporaryFolder()];
    execFileSync("tar", ["xzf", join(folder, "home.tar.gz"), "--no-same-owner", "-C", home]);
    const roost = await startRoost({ home });
    const answers = JSON.parse(readFileSync(join(folder, "answers.json"), "utf8"));
    for (const [path, answer] of Object.entries(answers))
      expect(await roost.api("GET", path), path).toMatchObject(answer);
    expect(await roost.api("GET", "/activity/verify")).toMatchObject({ ok: true });

    const chat = Object.values(answers).find(({ messages }) => messages);
    await roost.api("DELETE", "/providers/scripted");
    await addProvider(roost, ({ messages }) => [`You began with ${/Bees/.exec(JSON.stringify(messages))}`]);
    await say(roost, chat.id, "Again");
    expect(lines(await whenIdle(roost, chat.id))).toEqual([
      ...lines(chat),
      "user: Again",
      "assistant: You began with Bees",
    ]);
  },
);
