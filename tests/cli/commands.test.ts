import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { projectRoot } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { newHome, runRoost, startRoost } from "../support/roost.ts";
import { testModelFile, testModelId } from "../support/test-model.ts";

const json = async (args, options) => JSON.parse((await runRoost([...args, "--json"], options)).stdout);

test("with no server: pull, list, run and rm", thorough, async () => {
  const home = newHome();
  expect((await runRoost(["pull", await testModelFile()], { home })).code).toBe(0);
  expect((await runRoost(["list"], { home })).stdout).toContain(testModelId);
  const answer = await runRoost(
    ["run", testModelId, "What is the capital of France?", "--temperature=0", "--max-tokens=12"],
    { home },
  );
  expect(answer).toMatchObject({ code: 0, stdout: expect.stringContaining("Paris") });
  expect(await json(["status"], { home })).toMatchObject({ running: false });
  expect((await runRoost(["rm", testModelId], { home })).code).toBe(0);
  expect(await runRoost(["run", testModelId, "Hi"], { home })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("roost pull"),
  });
});

test("with a server: status, pull, show, run from a pipe, ui and stop", async () => {
  const roost = await startRoost();
  const { home } = roost;
  expect(await json(["status"], { home })).toMatchObject({
    running: true,
    status: "ready",
    url: roost.url,
    pid: roost.pid,
  });
  expect((await runRoost(["pull", await testModelFile()], { home })).code).toBe(0);
  expect(await json(["show", testModelId], { home })).toMatchObject({ id: testModelId, quantization: "Q8_0" });

  const { model } = await addProvider(roost, ({ messages }) => [messages[0].content.toUpperCase()]);
  expect(await json(["run", model, "shout:", "-"], { home, input: "piped" })).toMatchObject({ text: "SHOUT: \nPIPED" });
  expect(await json(["run", model, "shout:"], { home, input: "piped" })).toMatchObject({ text: "SHOUT: \nPIPED" });

  const link = (await runRoost(["ui", "--print"], { home })).stdout.trim();
  expect((await fetch(link, { redirect: "manual" })).headers.has("set-cookie")).toBe(true);
  expect(await json(["stop"], { home })).toEqual({ stopped: true });
  expect((await roost.finished).code).toBe(0);
  expect(await runRoost(["ui"], { home })).toMatchObject({ code: 1, stderr: expect.stringContaining("roost serve") });
});

test.each([
  [[{ status: 400, error: "The prompt is too long" }], "context_overflow"],
  [[{ status: 401, error: "Wrong key" }], "provider_error"],
  [["Half", { hangUp: true }], "provider_error"],
])("run tells why an answer failed: %j", async (pieces, code) => {
  const roost = await startRoost();
  const { model } = await addProvider(roost, () => pieces);
  const { error } = await json(["run", model, "Hi"], { home: roost.home });
  expect(error).toMatchObject({ code, message: expect.stringContaining(pieces[0].error ?? "scripted") });
  await roost.stop();
});

test("two commands with no server share one, which lasts until the slower has ended", thorough, async () => {
  const roost = await startRoost();
  const { model, requests } = await addProvider(roost, async function* ({ messages }) {
    await expect.poll(() => requests.length, { timeout: 60_000 }).toBe(2);
    // The one that asked first is most likely the one that started the server.
    if (messages[0].content !== requests[0].body.messages[0].content) await sleep(1500);
    yield messages[0].content;
  });
  await roost.stop();
  const answers = await Promise.all(["a", "b"].map((word) => json(["run", model, word], { home: roost.home })));
  expect(answers).toMatchObject([{ text: "a" }, { text: "b" }]);
  expect(await json(["status"], { home: roost.home })).toMatchObject({ running: false });
});

test("help and version succeed, wrong usage exits with 2, and a failure is JSON under --json", thorough, async () => {
  const home = newHome();
  const { version } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));
  expect(await json(["version"], { home })).toEqual({ version });
  expect(await runRoost(["--help"], { home })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Start here:\n +serve.*\nModels:\n.*ROOST_HOME/s),
  });
  expect(await runRoost(["serv"], { home })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean serve?"),
  });
  expect(await runRoost(["serve", "--port", "http"], { home })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("65535"),
  });
  expect(await json(["show"], { home })).toMatchObject({ error: { code: "invalid_request" } });
  expect((await runRoost(["list"], { home: join(projectRoot, "README.md") })).stderr).toContain("Set ROOST_HOME");
  expect(await json(["show", "absent"], { home })).toMatchObject({ error: { code: "model_not_found" } });
});
