/** `ROOST_RELEASE=1 npm test -- tests/promises` makes today's routes and commands the promised ones, if none is broken. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { startRoost } from "../support/roost.ts";
import { brokenRoutes } from "./api.ts";
import { brokenCommands, commandLines } from "./cli.ts";

const [apiFile, cliFile] = ["openapi.json.gz", "commands.txt"].map((name) =>
  join(import.meta.dirname, "released", name),
);
const released = JSON.parse(String(gunzipSync(readFileSync(apiFile))));
const releasedLines = readFileSync(cliFile, "utf8").trim().split("\n");

test("every released route takes and gives what it did", async () => {
  const current = await (await startRoost()).api("GET", "/openapi.json");
  expect(brokenRoutes(released, current)).toEqual([]);
  if (process.env.ROOST_RELEASE) writeFileSync(apiFile, gzipSync(JSON.stringify(current), { level: 9 }));
});

test("every released command takes what it did", async () => {
  const current = await commandLines();
  expect(brokenCommands(releasedLines, current)).toEqual([]);
  if (process.env.ROOST_RELEASE) writeFileSync(cliFile, `${current.join("\n")}\n`);
});

const bodyOf = (operation) => operation.requestBody.content["application/json"].schema;
const answerOf = (operation) => operation.responses[201].content["application/json"].schema;

test.for([
  ["is gone", (_operation, methods) => delete methods.post],
  ["refuses a caller", (operation) => operation.security.splice(1)],
  ["no longer takes body.cron", (operation) => delete bodyOf(operation).properties.cron],
  ["takes less in body.name", (operation) => bodyOf(operation).properties.name.maxLength--],
  ["takes less in body.missed", (operation) => bodyOf(operation).properties.missed.enum.pop()],
  ["now needs body.cron", (operation) => bodyOf(operation).required.push("cron")],
  ["may not give 201 application/json.id", (operation) => answerOf(operation).required.shift()],
  ["gives another type", (operation) => Object.assign(answerOf(operation).properties.id, { type: "integer" })],
])("a route that %s is noticed", ([words, change]) => {
  const then = { paths: { "/schedules": released.paths["/schedules"] } };
  const now = structuredClone(then);
  change(now.paths["/schedules"].post, now.paths["/schedules"]);
  expect(brokenRoutes(then, now).join()).toContain(words);
});

test("a flag that is gone, and one that is newly needed, are noticed", () => {
  const changed = [...releasedLines.filter((line) => line !== "roost serve --port VALUE"), "needs roost serve: --host"];
  expect(brokenCommands(releasedLines, changed)).toEqual([
    "gone: roost serve --port VALUE",
    "needs roost serve: --host",
  ]);
});
