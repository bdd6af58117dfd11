import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { eventually, newHome, runRoost, startRoost } from "../support/roost.ts";
import { ask, bearer } from "./client.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
const newKey = (fields = {}) => roost.api("POST", "/keys", { name: "test", ...fields });
const statusOf = async (...request) => (await ask(roost.url, ...request)).status;

beforeAll(async () => {
  roost = await startRoost();
});

test("a key is shown once, kept only as a digest, and works in either header until it is revoked", async () => {
  const { key, id } = await newKey({ scopes: ["agents"] });
  const listed = async () => (await roost.api("GET", "/keys")).data.find((row) => row.id === id);
  expect(await listed()).toMatchObject({ scopes: ["models", "agents"], hint: key.slice(-4), last_used_at: null });
  expect(await statusOf("GET", "/agents", bearer(key))).toBe(200);
  expect(await statusOf("GET", "/agents", { "x-api-key": key, ...bearer("placeholder") })).toBe(200);
  expect((await listed()).last_used_at).toEqual(expect.any(String));
  expect(JSON.stringify(await listed())).not.toContain(key);
  const files = readdirSync(roost.home, { recursive: true }).map((file) => join(roost.home, file));
  expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(key))).toEqual([]);

  await roost.api("DELETE", `/keys/${id}`);
  expect(await ask(roost.url, "GET", "/v1/models", bearer(key))).toMatchObject({
    status: 401,
    text: expect.stringContaining("revoked"),
  });
  expect(await listed()).toBeUndefined();
});

test("each route takes exactly the keys that the API document says, and no key acts as the owner", async () => {
  const { paths } = await roost.api("GET", "/openapi.json");
  const scopes = ["models", "providers", "manage-models", "agents", "mcp"];
  const keys = await Promise.all(scopes.map((scope) => newKey({ scopes: [scope] })));
  const refused = new Set();
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      const [needed] = security.length === 0 ? ["models"] : security.flatMap((way) => way.key ?? []);
      for (const { key, scopes: held } of keys) {
        // A body that is not JSON stops an admitted request before it has any effect.
        const body = method === "get" || method === "delete" ? undefined : "{";
        const status = await statusOf(method.toUpperCase(), path.replace(/{\w+}/g, "x"), bearer(key), body);
        expect(status === 403, `${method} ${path} with ${held}: ${status}`).toBe(!held.includes(needed));
        if (!needed) refused.add(path.split("/")[1]);
      }
    }
  }
  expect([...refused]).toEqual(expect.arrayContaining(["keys", "access", "providers", "settings", "sign-in-links"]));
});

test("only a key with the providers scope spends the owner's money", async () => {
  const { model, requests } = await addProvider(roost, () => ["Hi"]);
  const body = JSON.stringify({ model, messages: [{ role: "user", content: "Hi" }] });
  const chat = async (scopes) => statusOf("POST", "/v1/chat/completions", bearer((await newKey({ scopes })).key), body);
  expect([401, 403]).toContain(await chat(["manage-models"]));
  expect(requests).toEqual([]);
  expect(await chat(["providers"])).toBe(200);
});

test("a key stops working when it expires, and cannot be made already expired", async () => {
  const { key } = await newKey({ expires_at: new Date(Date.now() + 1000).toISOString() });
  await eventually(async () => (await ask(roost.url, "GET", "/models", bearer(key))).text.includes("expired"));
  expect((await roost.request("POST", "/keys", { name: "old", expires_at: "2020-01-01T00:00:00Z" })).status).toBe(400);
  expect((await roost.request("POST", "/keys", { name: "root", scopes: ["owner"] })).status).toBe(400);
});

test("a key past its rate gets 429 with the time to wait, and nobody else is held up", async () => {
  await roost.api("PATCH", "/access", { requests_per_minute: 3 });
  const [busy, other, privileged] = await Promise.all([newKey(), newKey(), newKey({ requests_per_minute: 50 })]);
  const burst = (headers) => Promise.all(Array.from({ length: 5 }, () => ask(roost.url, "GET", "/models", headers)));
  const answers = await burst(bearer(busy.key));
  expect(answers.map(({ status, headers }) => `${status} ${headers["x-ratelimit-remaining-requests"]}`).sort()).toEqual(
    ["200 0", "200 1", "200 2", "429 0", "429 0"],
  );
  const { headers } = answers.find(({ status }) => status === 429);
  expect(Number(headers["retry-after"])).toBeGreaterThan(0);
  expect(headers).toMatchObject({ "x-ratelimit-limit": "3", "x-ratelimit-reset": headers["retry-after"] });
  expect(await statusOf("GET", "/models", bearer(other.key))).toBe(200);
  for (const caller of [bearer(privileged.key), bearer(roost.token), {}]) {
    expect((await burst(caller)).map(({ status }) => status)).toEqual(Array(5).fill(200));
  }
  await roost.api("PATCH", "/access", { requests_per_minute: null });
  expect(await statusOf("GET", "/models", bearer(busy.key))).toBe(200);
});

test("an allowed origin can read answers and failures, but never has the owner's cookie", async () => {
  const { allowed_origins } = await roost.api("PATCH", "/access", {
    allowed_origins: ["HTTPS://App.example:443/", "vscode-webview://", "tauri://localhost", "http://127.0.0.1:1"],
  });
  expect(allowed_origins).toEqual([
    "https://app.example",
    "vscode-webview://*",
    "tauri://localhost",
    "http://127.0.0.1:1",
  ]);
  const link = await fetch((await roost.api("POST", "/sign-in-links")).url, { redirect: "manual" });
  const [cookie] = link.headers.get("set-cookie").split(";");
  expect(await statusOf("GET", "/sessions", { cookie })).toBe(200);

  for (const origin of ["https://app.example", "vscode-webview://1a2b", "tauri://localhost", "http://127.0.0.1:1"]) {
    const wanted = { "access-control-request-method": "POST", "access-control-request-headers": "x-api-key" };
    const preflight = await ask(roost.url, "OPTIONS", "/v1/chat/completions", { origin, ...wanted });
    const readable = { "access-control-allow-origin": origin };
    expect(preflight).toMatchObject({
      status: 204,
      headers: { ...readable, "access-control-allow-headers": "x-api-key" },
    });
    expect(preflight.headers["access-control-allow-credentials"]).toBeUndefined();
    const listing = await ask(roost.url, "GET", "/v1/models", { origin });
    expect(listing).toMatchObject({ status: 200, headers: readable });
    expect(listing.headers["access-control-expose-headers"]).toContain("x-roost-warnings");
    expect(await ask(roost.url, "GET", "/sessions", { origin, cookie })).toMatchObject({
      status: 401,
      headers: readable,
    });
  }
  for (const origin of ["https://app.example.other.example", "http://app.example", "tauri://other", "null"]) {
    const { status, headers } = await ask(roost.url, "OPTIONS", "/v1/models", { origin });
    expect([status, headers["access-control-allow-origin"]]).toEqual([403, undefined]);
  }
  for (const origin of ["*", "null", "https://*", "https://", "file://", "https://app.example/path"]) {
    expect((await roost.request("PATCH", "/access", { allowed_origins: [origin] })).status, origin).toBe(400);
  }
});

test("a request through a proxy or under an allowed name needs a key, even from this machine", async () => {
  const { key } = await newKey();
  expect(await statusOf("GET", "/models", { host: "study.example", ...bearer(key) })).toBe(403);
  await roost.api("PATCH", "/access", { allowed_hosts: ["Study.example"] });
  for (const headers of [{ host: "study.example:8443" }, { "x-forwarded-for": "127.0.0.1" }]) {
    expect(await statusOf("GET", "/models", { ...headers, ...bearer("placeholder") })).toBe(401);
    expect(await statusOf("GET", "/models", { ...headers, ...bearer(key) })).toBe(200);
  }
});

test("keys are made, listed and revoked from the command line, with or without a server", thorough, async () => {
  const home = newHome();
  const made = await runRoost(["keys", "create", "laptop", "--scope", "providers,agents", "--expires", "30d"], {
    home,
  });
  expect(made).toMatchObject({ code: 0, stdout: expect.stringMatching(/^roost_key_\w{32}\n$/) });
  const { url } = await startRoost({ home });
  expect((await ask(url, "GET", "/agents", bearer(made.stdout.trim()))).status).toBe(200);
  expect((await runRoost(["keys", "list"], { home })).stdout).toMatch(/laptop .* models,providers,agents +2\d{3}-/);
  expect((await runRoost(["keys", "revoke", "laptop"], { home })).code).toBe(0);
  expect(JSON.parse((await runRoost(["keys", "list", "--json"], { home })).stdout)).toEqual({ data: [] });
  expect(await runRoost(["keys", "create", "x", "--scope", "all"], { home })).toMatchObject({ code: 2 });
});
