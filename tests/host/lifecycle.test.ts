import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLog } from "../../native-host/log.ts";
import { Backoff } from "../../native-host/processes/backoff.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { processTree, survivors } from "../support/processes.ts";
import { startServer } from "../support/provider.ts";
import { eventually, newHome, runRoost, startRoost } from "../support/roost.ts";
import { testModelFile, testModelId } from "../support/test-model.ts";

const serve = (home, port = 0) => runRoost(["serve", "--no-open", "--no-download", "--port", String(port)], { home });

test.each(["SIGTERM", "SIGKILL"])(
  "%s to the host leaves no process behind, and the home can be served again",
  async (signal) => {
    const roost = await startRoost({ models: [await testModelFile()] });
    const messages = [{ role: "user", content: "Hi" }];
    await roost.api("POST", "/v1/chat/completions", { model: testModelId, messages, max_tokens: 1 });
    const tree = processTree(roost.pid);
    expect(tree).toEqual(expect.arrayContaining([roost.childPid("workerd"), roost.childPid("engine")]));
    await roost.stop(signal);
    await expect.poll(() => survivors(tree), { timeout: 10_000 }).toEqual([]);
    if (signal === "SIGTERM") {
      expect((await roost.finished).code).toBe(0);
      expect(existsSync(join(roost.home, "server.json"))).toBe(false);
    }
    expect((await runRoost(["status"], roost)).code).toBe(3);
    expect(await (await roost.restart()).api("GET", "/health")).toMatchObject({ status: "ready", resident_models: [] });
  },
);

test("a killed workerd comes back on the same port, again and again", thorough, async () => {
  const roost = await startRoost();
  for (let kill = 0; kill < 2; kill++) {
    const pid = await eventually(() => roost.childPid("workerd"));
    process.kill(pid, "SIGKILL");
    const health = await eventually(() => roost.childPid("workerd") !== pid && roost.api("GET", "/health"));
    expect(health.status).toBe("ready");
  }
});

test("a child that keeps dying young is restarted ever more slowly, up to ten seconds", () => {
  const backoff = new Backoff();
  const waits = Array.from({ length: 8 }, () => backoff.started() ?? backoff.exited());
  expect(waits).toEqual([200, 400, 800, 1600, 3200, 6400, 10_000, 10_000]);
});

test("a second serve on one home names the first, which goes on", thorough, async () => {
  const roost = await startRoost();
  expect(await serve(roost.home)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`at ${roost.url} (pid ${roost.pid})`),
  });
  expect((await runRoost(["status"], roost)).code).toBe(0);
});

test("a taken port is named, with the way to choose another", async () => {
  const { port } = new URL(await startServer(() => {}));
  expect(await serve(newHome(), port)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`Port ${port} is taken.*--port`),
  });
});

test("a home from a later release is refused untouched", async () => {
  const home = temporaryFolder();
  writeFileSync(join(home, "home.json"), '{"format":9999,"id":"later"}');
  expect(await serve(home)).toMatchObject({ code: 1, stderr: expect.stringContaining("format 9999") });
  expect((await runRoost(["list"], { home })).code).toBe(1);
  expect(readdirSync(home)).toEqual(["home.json"]);
});

test("the host's socket refuses a caller without the secret", async () => {
  const roost = await startRoost();
  const pid = await eventually(() => roost.childPid("workerd"));
  const [, socketPath] = /unix:(\S+)/.exec(
    execFileSync("ps", ["-ww", "-o", "args=", "-p", String(pid)], { encoding: "utf8" }),
  );
  for (const headers of [{}, { "x-roost-host-secret": "#".repeat(64) }]) {
    const [response] = await once(
      request({ socketPath, method: "POST", path: "/system.identity", headers }).end("{}"),
      "response",
    );
    expect(response.statusCode).toBe(403);
  }
});

test("the log is JSON lines, rotates, and hides the secrets it was told of", async () => {
  const folder = temporaryFolder();
  const { log, conceal, close } = openLog(folder, "1K");
  conceal('sk-"quoted"-secret');
  for (let line = 0; line < 100; line++) log.error({ err: new Error('refused sk-"quoted"-secret') }, "failed");
  await close();
  expect(readdirSync(folder)).toHaveLength(6);
  const lines = readdirSync(folder).flatMap((file) =>
    readFileSync(join(folder, file), "utf8").split("\n").filter(Boolean),
  );
  expect(new Set(lines.map((line) => JSON.parse(line).err.message))).toEqual(new Set(["refused [secret]"]));
});
