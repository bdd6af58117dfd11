import { beforeAll, expect, test } from "vitest";
import { thorough } from "../support/lanes.ts";
import { eventually } from "../support/roost.ts";
import { startScripted } from "./clients.ts";

let scripted: Awaited<ReturnType<typeof startScripted>>;
beforeAll(async () => {
  scripted = await startScripted();
});

const start = (fields) =>
  scripted.openai.responses.create({ model: scripted.model, input: "Go", background: true, ...fields });
const whenEnded = (id) =>
  eventually(async () => {
    const response = await scripted.openai.responses.retrieve(id);
    return !["queued", "in_progress"].includes(response.status) && response;
  });

/** Starts a response whose model writes a word and then waits. */
async function startStalled(fields) {
  const before = scripted.requests.length;
  scripted.willAnswer(async function* (_body, { closed }) {
    yield "First";
    await closed;
  });
  const made = await start(fields);
  return { made, upstream: await eventually(() => scripted.requests[before]) };
}

test("a background response goes on after its client leaves, and its stream resumes by number", async () => {
  const goOn = Promise.withResolvers();
  scripted.willAnswer(async function* () {
    yield "One ";
    await goOn.promise;
    yield "two";
  });
  const seen = [];
  for await (const event of await start({ stream: true })) if (seen.push(event) && event.delta) break;
  goOn.resolve();
  const { id } = seen[0].response;
  const rest = await scripted.openai.responses.retrieve(id, { stream: true, starting_after: seen.length - 1 });
  const events = [...seen, ...(await Array.fromAsync(rest))];
  expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
  expect(events.map(({ delta }) => delta ?? "").join("")).toBe("One two");
  expect([events[1].type, events.at(-1).type]).toEqual(["response.queued", "response.completed"]);
});

test("cancelling hangs up on the model, can be repeated, and leaves a finished response alone", thorough, async () => {
  const { responses } = scripted.openai;
  const { made, upstream } = await startStalled();
  await expect(start({ previous_response_id: made.id })).rejects.toThrow(/still running/);
  for (const _ of [1, 2]) expect(await responses.cancel(made.id)).toMatchObject({ status: "cancelled" });
  await upstream.closed;

  scripted.willAnswer("Done");
  const { id } = await whenEnded((await start({ input: "🦉".repeat(3_000_000) })).id);
  expect(scripted.sent().messages[0].content).toBe("🦉".repeat(3_000_000));
  expect(await responses.cancel(id)).toMatchObject({ status: "completed" });
  expect(await responses.retrieve(made.id)).toMatchObject({ status: "cancelled" });
  await expect(responses.cancel((await start({ background: false })).id)).rejects.toThrow(/Only a background/);
});

test("a provider's refusal fails the response, in the provider's words", async () => {
  scripted.willAnswer({ status: 400, error: "Not today" });
  expect(await whenEnded((await start()).id)).toMatchObject({
    status: "failed",
    error: { message: expect.stringContaining("Not today") },
  });
});

test("an accepted response is finished after a SIGKILL, with no client", async () => {
  const { made } = await startStalled();
  expect(made.status).toBe("queued");
  const before = scripted.requests.length;
  scripted.willAnswer("Whole");
  scripted.roost = await scripted.roost.restart("SIGKILL");
  await eventually(() => scripted.requests[before]);
  expect(await whenEnded(made.id)).toMatchObject({ status: "completed", output_text: "Whole" });
  expect(scripted.requests).toHaveLength(before + 1);
});
