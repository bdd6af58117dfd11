import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startAway } from "../schedules/fixture.ts";
import { lines, say, startChat, whenIdle } from "../support/chats.ts";
import { startServer } from "../support/provider.ts";
import { eventually } from "../support/roost.ts";
import { footprint } from "./footprint.ts";

let world: Awaited<ReturnType<typeof startAway>>;
let longChat: string;
beforeAll(async () => {
  world = await startAway();
  longChat = await startChat(world.roost, { memory: false });
  // Each change is an event that holds the chat's options.
  for (let count = 0; count < 300; count++) {
    await world.api("PATCH", `/sessions/${longChat}`, { instructions: String(count).padEnd(50_000, ".") });
  }
}, 300_000);

const megabytes = () => footprint([world.roost.pid, world.roost.childPid("workerd")]).megabytes;

/** Sends a request, takes the first of its answer, and reads no more. */
async function deafClient(line, { headers = {}, body = "" } = {}) {
  const { host, hostname, port } = new URL(world.roost.url);
  const socket = connect(Number(port), hostname).on("error", () => {});
  onTestFinished(() => void socket.destroy());
  const all = { host, authorization: `Bearer ${world.roost.token}`, ...headers };
  const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`${line} HTTP/1.1\r\n${head.join("")}\r\n${body}`);
  await once(socket, "readable");
  expect(String(socket.read(12))).toMatch(/^HTTP\/1.1 (200|101)$/);
  return socket;
}

async function expectOthersServed() {
  const id = await startChat(world.roost, {}, "Hello");
  expect(lines(await whenIdle(world.roost, id))).toEqual(["user: Hello", "assistant: Done"]);
}

/** The memory in use, once the server has stopped growing. */
async function levelled(limit) {
  for (let last = 0, now = megabytes(); ; [last, now] = [now, megabytes()]) {
    if (now <= last + 1 || now > limit) return now;
    await sleep(5000);
  }
}

test("clients that never read a chat's events are not sent all of them", async () => {
  const limit = megabytes() + 150;
  for (let count = 0; count < 32; count++) await deafClient(`GET /sessions/${longChat}/events?after=0`);
  expect(await levelled(limit)).toBeLessThan(limit);
  await expectOthersServed();
});

test("nor is one that never reads its socket", async () => {
  const limit = megabytes() + 150;
  const upgrade = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": 13 };
  const socket = await deafClient("GET /live", { headers: { ...upgrade, "sec-websocket-key": btoa("0".repeat(16)) } });
  for (let key = 0; key < 32; key++) {
    const text = Buffer.from(JSON.stringify({ key, session_id: longChat, after: 0 }));
    // A text frame, with a mask of zeros.
    socket.write(Buffer.concat([Buffer.of(0x81, 0x80 + text.length, 0, 0, 0, 0), text]));
  }
  expect(await levelled(limit)).toBeLessThan(limit);
  await expectOthersServed();
});

const piece = (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;

async function addRawProvider(id, answer) {
  const url = await startServer((request, response) =>
    request.method === "GET" ? response.end('{"data": [{"id": "model"}]}') : answer(response),
  );
  const limits = { max_retries: 0, first_byte_seconds: 1, idle_seconds: 1 };
  await world.api("POST", "/providers", { id, protocol: "openai-chat", base_url: `${url}/v1`, ...limits });
  return `${id}/model`;
}

test("an endless completion that is not read holds its provider back, and ends with its client", async () => {
  const provider = { megabytes: 0, isClosed: false };
  const model = await addRawProvider("endless", (response) => {
    const write = () => {
      do provider.megabytes += 0.01;
      while (response.write(piece("a".repeat(10_000))));
    };
    response.writeHead(200, { "content-type": "text/event-stream" }).on("drain", write);
    response.on("close", () => Object.assign(provider, { isClosed: true }));
    write();
  });
  const body = JSON.stringify({ model, stream: true, messages: [{ role: "user", content: "Go on" }] });
  const headers = { "content-type": "application/json", "content-length": body.length };
  const socket = await deafClient("POST /v1/chat/completions", { headers, body });
  for (let last = -1; last < provider.megabytes && last < 50; await sleep(4000)) last = provider.megabytes;
  expect(provider.megabytes).toBeLessThan(50);
  await expectOthersServed();
  socket.destroy();
  await eventually(() => provider.isClosed);
});

const stream = { "content-type": "text/event-stream" };

test.concurrent.each([
  ["before-headers", () => {}],
  ["after-headers", (response) => response.writeHead(200, stream).flushHeaders()],
  ["in-mid-answer", (response) => response.writeHead(200, stream).write(piece("Half"))],
  ["in-mid-refusal", (response) => response.writeHead(500, { "content-type": "application/json" }).write('{"err')],
])("a provider that hangs %s is hung up on, and its chat says so and goes on", async (id, begin) => {
  const open = new Set();
  const model = await addRawProvider(id, (response) => {
    open.add(response.on("close", () => open.delete(response)));
    begin(response);
  });
  const chat = await startChat(world.roost, { model }, "Hello");
  await expectOthersServed();
  expect((await whenIdle(world.roost, chat)).error).toMatchObject({
    code: "provider_timeout",
    message: expect.stringMatching(/raise the provider's \w+_seconds/),
  });
  await eventually(() => open.size === 0);
  await world.api("PATCH", `/sessions/${chat}`, { model: world.model });
  await say(world.roost, chat, "Again");
  expect(lines(await whenIdle(world.roost, chat))).toEqual(["user: Hello", "user: Again", "assistant: Done"]);
});
