import { beforeAll, expect, test } from "vitest";
import { addProvider } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { ask } from "./client.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
let routes = [];

beforeAll(async () => {
  roost = await startRoost();
  const { paths } = await roost.api("GET", "/openapi.json");
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { security }]) => ({
      method: method.toUpperCase(),
      path: path.replace(/{\w+}/g, "x"),
      ownerOnly: security.length > 0 && security.every((way) => Object.keys(way).length > 0),
    })),
  );
  expect(routes.length).toBeGreaterThan(30);
});

const statusOf = async (...request) => (await ask(roost.url, ...request)).status;

test.each(["other.example", "localhost.other.example", "127.0.0.1.other.example:1337"])(
  "the host %s gets 403 on every route and upgrade, even with the token",
  async (host) => {
    const headers = { host, authorization: `Bearer ${roost.token}` };
    for (const { method, path } of [...routes, { method: "GET", path: "/absent" }]) {
      expect(await statusOf(method, path, headers), `${method} ${path}`).toBe(403);
    }
    const upgrade = {
      connection: "Upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
    };
    expect(await statusOf("GET", "/health", { ...headers, ...upgrade })).toBe(403);
  },
);

test.each(["https://other.example", "null", "http://localhost:1", "http://127.0.0.1:1"])(
  "a page at %s is refused before any effect",
  async (origin) => {
    const headers = { origin, "content-type": "text/plain", authorization: `Bearer ${roost.token}` };
    expect(await statusOf("POST", "/agents", headers, '{"name":"Planted"}')).toBe(403);
    expect(await statusOf("POST", "/v1/chat/completions", headers, "{}")).toBe(403);
    expect((await roost.api("GET", "/agents")).data.map(({ name }) => name)).toEqual(["Roost"]);
  },
);

test("another site may link to the UI but may not embed a route", async () => {
  const from = (destination) => ({ "sec-fetch-site": "same-site", "sec-fetch-dest": destination });
  expect(await statusOf("GET", "/ui/", from("document"))).toBe(200);
  expect(await statusOf("GET", "/v1/models", from("script"))).toBe(403);
});

test("without the token, only health, the UI and local models answer, under any prefix", async () => {
  for (const prefix of ["", "/v1", "/api", "/v1/api", "/anthropic"]) {
    for (const { method, path } of routes.filter(({ ownerOnly }) => ownerOnly)) {
      expect(await statusOf(method, prefix + path, { authorization: "Bearer placeholder" }), prefix + path).toBe(401);
    }
    expect(await statusOf("GET", `${prefix}/models`, { authorization: "Bearer placeholder" })).toBe(200);
    expect(await statusOf("GET", `${prefix}/health`, {})).toBe(200);
  }
  const stateful = routes.filter(({ path }) =>
    /^\/(sessions|agents|providers|keys|access|settings|shutdown)/.test(path),
  );
  expect(stateful.every(({ ownerOnly }) => ownerOnly)).toBe(true);
});

test("a provider needs the token until the owner opens it", async () => {
  const { model, requests } = await addProvider(roost, () => ["Hi"]);
  const body = JSON.stringify({ model, messages: [{ role: "user", content: "Hi" }] });
  const listed = async () => (await (await fetch(`${roost.url}/v1/models`)).json()).data.map(({ id }) => id);
  expect(await statusOf("POST", "/v1/chat/completions", {}, body)).toBe(401);
  expect(requests).toEqual([]);
  expect(await listed()).toEqual([]);
  await roost.api("PATCH", "/providers/scripted", { open: true });
  expect(await statusOf("POST", "/v1/chat/completions", {}, body)).toBe(200);
  expect(await listed()).toEqual([model]);
});

test("a link signs one browser in, through a restart, until it signs out", async () => {
  const { url } = await roost.api("POST", "/sign-in-links");
  const visit = async () => (await fetch(url, { redirect: "manual" })).headers.get("set-cookie");
  const issued = (await Promise.all([visit(), visit(), visit()])).filter(Boolean);
  expect(issued).toEqual([expect.stringMatching(/HttpOnly; SameSite=Strict/)]);
  const [cookie] = issued[0].split(";");
  expect(cookie).not.toContain(roost.token);
  roost = await roost.restart("SIGKILL");
  expect(await statusOf("GET", "/sessions", { cookie })).toBe(200);
  expect(await statusOf("POST", "/sign-out", { cookie, origin: roost.url })).toBe(200);
  expect(await statusOf("GET", "/sessions", { cookie })).toBe(401);
});

test("the UI serves no file from outside its own folder", async () => {
  for (const path of ["/ui/..%2f..%2f..%2fpackage.json", "/ui/%2e%2e%2f%2e%2e%2froost.js"]) {
    expect(await statusOf("GET", path, {})).toBe(404);
  }
});
