import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { afterFailure, next } from "../../core/next-step.ts";
import { reduce, stateOf } from "../../core/session-state.ts";
import { runEffect } from "../../core/tool.ts";
import { toolResult } from "../../core/transcript.ts";

const start = Date.parse("2027-01-01T00:00:00Z");
const call = (id) => ({ type: "tool_call", id, name: "act", arguments: "{}" });

/** A log in memory, with one message queued. */
function newLog() {
  const log = {
    chat: null,
    events: [],
    now: start,
    append(...events) {
      for (const event of events) log.chat = reduce(log.chat, event, new Date(log.now).toISOString());
      log.events.push(...events);
    },
    /** Takes steps that need no I/O, and returns the first that does. */
    settle() {
      for (;;) {
        const step = next(log.chat, log.now);
        if (step.kind === "record") log.append(...step.events);
        else if (step.kind === "sleep") log.now += step.ms;
        else if (step.kind === "prepare") log.append({ type: "turn.prepared", working_folder: null });
        else return step;
      }
    },
    beginAnswer: () => log.append({ type: "answer.started", attempt: log.chat.attempts + 1 }),
    finishAnswer: (parts) => log.append({ type: "answer.finished", attempt: log.chat.attempts, message: { parts } }),
  };
  log.append(
    { type: "session.created", id: "s", agent_id: "a", options: {} },
    { type: "prompt.started", head: { model: "m", system: "", tools: [] } },
    { type: "message.queued", message: { id: "first", text: "go" } },
  );
  return log;
}

test("a turn found three days later waits for the owner, and goes on when resumed", () => {
  const log = newLog();
  log.settle();
  log.beginAnswer();
  log.now += 3 * 86_400_000;
  expect(log.settle().kind).toBe("rest");
  expect(stateOf(log.chat)).toBe("waiting");
  log.append({ type: "turn.resumed" });
  expect(log.settle().kind).toBe("call-model");
});

test.each([
  ["keeps crashing Roost", 10, () => {}],
  [
    "never stops calling tools",
    200,
    (log) => {
      log.finishAnswer([call("c")]);
      log.append(toolResult("e", call("c"), { outcome: "succeeded", text: "" }, log.now));
    },
  ],
])("a turn that %s is paused", (_name, limit, goOn) => {
  const log = newLog();
  while (log.settle().kind === "call-model") {
    log.beginAnswer();
    goOn(log);
  }
  expect([stateOf(log.chat), log.chat.attempts]).toEqual(["waiting", limit]);
});

test("a failure that may pass is retried three times, no sooner than the provider asks", () => {
  const log = newLog();
  const error = { code: "rate_limited", message: "Slow down", details: { retry_after_seconds: 60 } };
  while (log.settle().kind === "call-model") {
    log.beginAnswer();
    log.append(...afterFailure(log.chat, error, log.now).events);
  }
  expect(log.chat).toMatchObject({ attempts: 4, error, turn: null });
  expect(log.now - start).toBe(180_000);
});

test("through any crashes and cancels, each call gets one result and a `once` tool never runs twice", async () => {
  const fates = fc.array(fc.constantFrom("fine", "fine", "crash", "cancel"), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(fates, async (fated) => {
      const log = newLog();
      const ran = [];
      const fate = [...fated];
      for (let step = log.settle(); step.kind !== "rest"; step = log.settle()) {
        const befalls = fate.shift() ?? "fine";
        let finish = () =>
          log.finishAnswer(log.chat.turn.modelCalls < 2 ? ["a", "b"].map((id) => call(id + log.chat.attempts)) : []);
        if (step.kind === "call-model") log.beginAnswer();
        else {
          const { effect } = step;
          const tool = {
            name: "act",
            input: z.object({}),
            repeat: "once",
            run: async () => ({ text: String(ran.push(effect.id)) }),
          };
          const result = await runEffect(effect, [tool], {}, async () => log.append({ type: "tool.started" }));
          finish = () => log.append(toolResult(effect.id, effect.call, result, log.now));
        }
        if (befalls === "fine") finish();
        if (befalls === "cancel") log.append({ type: "turn.cancelled" });
      }
      if (stateOf(log.chat) === "waiting") log.append({ type: "turn.cancelled" });
      log.settle();
      const of = (type) => log.events.filter((event) => event.type === type).map(({ message }) => message);
      expect(of("tool.finished").map(({ call_id }) => call_id)).toEqual(
        of("answer.finished").flatMap(({ parts }) => parts.map(({ id }) => id)),
      );
      expect(new Set(ran).size).toBe(ran.length);
      expect(stateOf(log.chat)).toBe("idle");
    }),
    { seed: 1, numRuns: 300 },
  );
});
