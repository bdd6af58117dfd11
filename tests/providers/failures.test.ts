import { expect, test } from "vitest";
import { connect, key } from "./port.ts";
import { answers, protocols } from "./vendor.ts";

const refusal = (status, message, headers = {}) => ({ status, headers, json: { error: { message } } });
const untilHi = (protocol) => {
  const events = answers[protocol](false);
  return events.slice(0, events.findIndex((event) => JSON.stringify(event).includes('"Hi"')) + 1);
};

async function failureOf(stream) {
  let text = "";
  try {
    for await (const chunk of stream) if (chunk.type === "text") text += chunk.text;
  } catch (error) {
    return { code: error.code, text };
  }
}

test.each(protocols)("%s is asked again, no sooner than Retry-After says", async (protocol) => {
  const failures = [
    refusal(429, "Slow down", { "retry-after": "0.3" }),
    refusal(503, "Busy", { "retry-after-ms": "1" }),
  ];
  const { ask, requests } = await connect(protocol, { script: (_, count) => failures[count - 1] });
  const { chunks } = await ask();
  expect(chunks.filter(({ type }) => type === "start" || type === "text")).toHaveLength(2);
  expect(requests).toHaveLength(3);
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(295);
});

test("retries end at the limit, and a long wait is left to the caller", async () => {
  const down = await connect("openai-chat", { script: () => refusal(500, "Down", { "retry-after": "0" }) });
  await expect(down.ask()).rejects.toMatchObject({ code: "provider_error", message: "far answered 500: Down" });
  expect(down.requests).toHaveLength(3);
  const json = { error: { code: 429, message: "Quota", details: [{ retryDelay: "45s" }] } };
  const spent = await connect("google", { script: () => ({ status: 429, json }) });
  await expect(spent.ask()).rejects.toMatchObject({ code: "rate_limited", details: { retry_after_seconds: 45 } });
  expect(spent.requests).toHaveLength(1);
});

test.each([
  ["anthropic", { type: "error", error: { type: "overloaded_error", message: "Overloaded" } }],
  ["openai-chat", { error: { code: 502, message: "Upstream is down" } }],
])("an error from %s inside a stream that has said nothing yet is tried again", async (protocol, error) => {
  const { ask } = await connect(protocol, { script: (_, count) => (count === 1 ? { events: [error] } : undefined) });
  expect((await ask()).chunks.filter(({ type }) => type === "start" || type === "text")).toHaveLength(2);
});

test.each(protocols)("an answer from %s that ends or breaks early fails, and is never repeated", async (protocol) => {
  for (const end of [undefined, "hang up"]) {
    const { stream, requests } = await connect(protocol, { script: () => ({ events: untilHi(protocol), end }) });
    expect(await failureOf(stream())).toEqual({ code: "provider_error", text: "Hi" });
    expect(requests).toHaveLength(1);
  }
});

test.each(protocols)("%s is hung up on when it does not begin, stalls, or is no longer read", async (protocol) => {
  const silent = await connect(protocol, { first_byte_seconds: 0.3, script: ({ closed }) => closed.then(() => ({})) });
  await expect(silent.ask()).rejects.toThrow("first_byte_seconds");
  const script = () => ({ events: untilHi(protocol), end: "stall" });
  const stalled = await connect(protocol, { idle_seconds: 0.1, script });
  expect(await failureOf(stalled.stream())).toEqual({ code: "provider_timeout", text: "Hi" });
  const left = await connect(protocol, { script });
  for await (const chunk of left.stream()) if (chunk.type === "text") break;
  await Promise.all([silent, stalled, left].flatMap(({ requests }) => requests.map(({ closed }) => closed)));
  expect(stalled.requests).toHaveLength(1);
});

test.each(protocols)("a refusal from %s keeps its words but not the key, and is final", async (protocol) => {
  const { ask, requests } = await connect(protocol, { script: () => refusal(401, `No such key: ${key}.`) });
  await expect(ask()).rejects.toThrow("far answered 401: No such key: [key]. Check its API key.");
  expect(requests).toHaveLength(1);
  const { authorization, "x-api-key": anthropic, "x-goog-api-key": google } = requests[0].headers;
  expect({ anthropic, google }[protocol] ?? authorization).toBe(protocol.startsWith("openai") ? `Bearer ${key}` : key);
});

test.each([
  "prompt is too long: 250000 tokens > 200000 maximum",
  "This model's maximum context length is 8192 tokens",
  "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).",
])("%s is a context overflow", async (message) => {
  const { ask } = await connect("openai-chat", { script: () => refusal(400, message) });
  await expect(ask()).rejects.toMatchObject({ code: "context_overflow", message: expect.stringContaining(message) });
});

test.each(protocols)("a page in place of an answer in %s points at the base URL", async (protocol) => {
  const script = () => ({ json: { error: "Unexpected endpoint" } });
  const { ask, count, requests } = await connect(protocol, { script });
  await expect(ask()).rejects.toThrow("Check its base URL and protocol");
  expect(requests).toHaveLength(1);
  if (protocol !== "openai-chat") await expect(count()).rejects.toThrow("Unexpected endpoint");
});
