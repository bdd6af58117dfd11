/** A peer that has been paired, and then answers with what no Roost would. */
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { afterAll, expect, test } from "vitest";
import { newCertificate } from "../../native-host/peers/certificate.ts";
import { fingerprintOf } from "../../native-host/peers/identity.ts";
import { startChat, whenIdle } from "../support/chats.ts";
import { peerOn, startMachine } from "./fixture.ts";

const lines = (...frames) => frames.map((frame) => `${JSON.stringify(frame)}\n`).join("");
const whole = (...values) => lines(...values.map((value) => ({ value })), { end: true });
const start = { type: "start", warnings: [] };
const offer = { models: [{ id: "m", window: -1, tools: false }], agents: [] };
const replies = {
  pair: (answer) => answer.end(whole({ name: "odd", addresses: [] })),
  hello: (answer) => answer.end(whole({ paired: true, offer })),
};

const identity = await newCertificate();
const server = createServer(identity, (call, answer) =>
  call.resume().on("end", () => replies[call.url.slice(1)](answer)),
);
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close().closeAllConnections());

const laptop = await startMachine("laptop");
const key = fingerprintOf(new X509Certificate(identity.cert));
await laptop.api("POST", "/peers", { code: `roost:127.0.0.1:${server.address().port}/${key}/${"a".repeat(20)}` });
await peerOn(laptop, "odd", ({ state }) => state === "paired");

const usage = { input_tokens: -5, cached_tokens: 0, output_tokens: 1 };
const flood = lines({ value: start }) + lines({ value: { type: "text", text: "x".repeat(2 ** 20) } }).repeat(33);

test.each([
  ["a page", "<html>Hello</html>\n", "cannot read"],
  ["no start", whole({ type: "text", text: "Hello" }), "cannot read"],
  ["no finish", whole(start), "cannot read"],
  ["a count below zero", whole(start, { type: "finish", reason: "stop", usage }), "cannot read"],
  ["an error that is none", lines({ error: 1, here: true }), "odd: It failed"],
  ["an error as this machine's", lines({ error: { code: "disk_full", message: "Full" }, here: true }), "odd: Full"],
])("%s is the peer's failure, and is named so", async (_name, body, words) => {
  replies.generate = (answer) => answer.end(body);
  const request = { model: "odd/m", messages: [{ role: "user", content: "Hello" }] };
  const response = await laptop.roost.request("POST", "/v1/chat/completions", request);
  expect([response.status, (await response.json()).error?.message]).toEqual([502, expect.stringContaining(words)]);
});

test("an answer without end is cut off", async () => {
  replies.generate = (answer) => answer.end(flood);
  const request = { model: "odd/m", stream: true, messages: [{ role: "user", content: "Hello" }] };
  const text = await (await laptop.roost.request("POST", "/v1/chat/completions", request)).text();
  expect(text.slice(-500)).toContain("more than 32 MB");
});

test("a window below zero is unknown, and a pool passes over an answer that never finishes", async () => {
  expect((await peerOn(laptop, "odd")).offer.models[0].window).toBeNull();
  replies.generate = (answer) => answer.end(whole(start));
  const { model } = await laptop.api("POST", "/pools", { name: "both", members: ["odd/m", laptop.provider.model] });
  const chat = await startChat(laptop.roost, { model }, "parcel-1");
  expect((await whenIdle(laptop.roost, chat)).messages.at(-1).text).toBe("laptop heard parcel-1");
});

test("a check ends although the peer keeps the line open", async () => {
  replies.hello = (answer) => {
    const beat = setInterval(() => answer.write(" "), 500);
    answer.on("close", () => clearInterval(beat));
  };
  expect((await laptop.api("POST", "/peers/odd/check")).error).toContain("no answer in time");
});
