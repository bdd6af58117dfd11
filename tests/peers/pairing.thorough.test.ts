import { expect, test } from "vitest";
import { startChat, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { eventually, runRoost, spawnRoost } from "../support/roost.ts";
import { call, script } from "../support/script.ts";
import { pair, peerOn, startMachine, visits } from "./fixture.ts";
import { overheard, startRelay } from "./relay.ts";

const [home, guest, other] = await Promise.all([
  startMachine("home", { listens: true }),
  startMachine("guest"),
  startMachine("other", { listens: true }),
]);
const refusal = async ({ roost }, ...request) => (await (await roost.request(...request)).json()).error?.message;
const newCode = async () => (await home.api("POST", "/pairing/codes")).code;

test("a machine listens only on addresses that are named, and makes a code only then", async () => {
  for (const address of ["0.0.0.0", "::", "0:1340"])
    expect(await refusal(guest, "PATCH", "/pairing", { listen: [address] })).toContain("every address");
  expect(await refusal(guest, "PATCH", "/pairing", { listen: ["localhost"] })).toContain("is a name");
  expect(await refusal(guest, "POST", "/pairing/codes")).toContain("no address");
  expect((await guest.api("PATCH", "/pairing", { listen: [home.address] })).listening[0].error).toContain(
    "Another program",
  );
  await guest.api("PATCH", "/pairing", { listen: [] });
});

test("a code is good once, for the machine that made it, and grants nothing until its owner approves", async () => {
  const code = await newCode();
  expect(await refusal(guest, "POST", "/peers", { code: code.slice(0, -5) })).toContain("not a whole pairing code");
  expect(await refusal(guest, "POST", "/peers", { code: `${code.slice(0, -20)}${"x".repeat(20)}` })).toContain(
    "expired or has been used",
  );
  expect(await refusal(home, "POST", "/peers", { code })).toContain("This machine made");
  const impostor = await startRelay(other.address);
  expect(await refusal(guest, "POST", "/peers", { code, address: impostor.address })).toContain("another key");
  expect(overheard(impostor).length).toBeGreaterThan(0);
  expect((await other.api("GET", "/peers")).data).toEqual([]);

  const wrapped = ` "${code.slice(0, 30)}\n${code.slice(30)}" `;
  expect(await guest.api("POST", "/peers", { code: wrapped })).toMatchObject({ name: "home", state: "asked" });
  expect(await refusal(other, "POST", "/peers", { code })).toContain("expired or has been used");
  expect((await home.api("GET", "/inbox")).notifications).toMatchObject([{ title: "guest asks to pair" }]);
  expect(await refusal(guest, "POST", "/sessions", { backend: "peer:home/default" })).toContain("not approved");

  await home.api("DELETE", "/peers/guest");
  await peerOn(guest, "home", ({ state }) => state === "ended");
  expect(await refusal(guest, "POST", "/peers", { code })).toContain("expired or has been used");
});

test("another person's Roost may message one agent, and do nothing else", async () => {
  const folder = temporaryFolder();
  const { id } = await home.api("POST", "/agents", { name: "Porter", working_folder: folder });
  await pair(guest, home, { message: [id] });
  expect((await peerOn(guest, "home")).offer).toEqual({
    models: [],
    agents: [{ id, name: "Porter", description: "", may: "message" }],
  });
  expect(await refusal(guest, "POST", "/sessions", { backend: "peer:home/default" })).toContain("offers no agent");

  const text = script(call("file_write", { path: "x", content: "x" }), "Tried");
  await whenIdle(guest.roost, await startChat(guest.roost, { backend: "peer:home/porter" }, text));
  const [visit] = await visits(home);
  expect(visit.audience).toMatch(/^person:peer_/);
  expect(visit.messages.find(({ role }) => role === "tool").outcome).not.toBe("succeeded");
  const [{ body }] = home.provider.requests;
  expect(body.tools).toBeUndefined();
  expect(JSON.stringify(body)).not.toContain(folder);

  // The guest still believes that it may.
  await home.api("PATCH", "/peers/guest", { grant: { message: [] } });
  const late = await whenIdle(guest.roost, await startChat(guest.roost, { backend: "peer:home/porter" }, "Hello"));
  expect(late.error.message).toContain("has not let this machine");
});

test("in local-only mode nothing goes to a peer, and none is answered", async () => {
  for (const machine of [guest, home]) {
    await machine.api("PATCH", "/settings", { local_only: true });
    expect((await guest.api("POST", "/peers/home/check")).error).toMatch(/local.only/i);
    await machine.api("PATCH", "/settings", { local_only: false });
  }
  expect((await guest.api("POST", "/peers/home/check")).error).toBeNull();
});

test("two machines pair from the command line, and each grants its own", async () => {
  const cli = async ({ roost }, ...args) => (await runRoost(["peers", ...args], { home: roost.home })).stdout;
  const [, code] = /'(roost:.*)'/.exec(await cli(home, "invite"));
  const asking = spawnRoost(["peers", "pair", code, "--message", "default"], { home: other.roost.home });
  const [, key] = await eventually(() => /key begins (.*)\./.exec(asking.output.stderr));
  expect(await cli(home)).toMatch(new RegExp(`other +${key} +Asks to pair`));
  await cli(home, "approve", "other", "--run", "porter");
  expect((await asking.finished).stdout).toMatch(/Paired.*Porter, to run/s);
  expect(await cli(home, "show", "other")).toContain("peer:other/default");
  await cli(home, "revoke", "other");
  await peerOn(other, "home", ({ state }) => state === "ended");
});
