import { expect, test } from "vitest";
import { pair, startMachine } from "../peers/fixture.ts";
import { say, startChat, whenIdle } from "../support/chats.ts";
import { startRoost } from "../support/roost.ts";
import { testModelFile, testModelId } from "../support/test-model.ts";

const topics = ["bees", "tides", "bread", "comets", "moss", "violins"];

test("over two real engines, follow-up turns are warm, and killing one loses no message", {
  timeout: 600_000,
}, async () => {
  const models = [await testModelFile()];
  const [laptop, station, server] = await Promise.all([
    startMachine("laptop"),
    startMachine("station", { listens: true, models }),
    startRoost({ models }),
  ]);
  const { roost } = laptop;
  await pair(laptop, station, { models: true });
  await roost.api("POST", "/providers", {
    id: "server",
    protocol: "openai-chat",
    base_url: `${server.url}/v1`,
    max_retries: 0,
  });
  const { model } = await roost.api("POST", "/pools", {
    name: "small",
    members: [`station/${testModelId}`, `server/${testModelId}`],
  });
  await roost.api("PATCH", "/agents/default", { features: { tools: false, memory: false } });

  const chats = await Promise.all(
    topics.map(() => startChat(roost, { model, generation: { max_tokens: 8, temperature: 0 } })),
  );
  const ask = (round) =>
    Promise.all(
      chats.map((chat, at) => say(roost, chat, `${topics[at]}, question ${round}: what else is there to know?`)),
    );
  const answers = async () =>
    (await Promise.all(chats.map((chat) => whenIdle(roost, chat, 300_000)))).map(({ messages }) =>
      messages.filter(({ role }) => role === "assistant"),
    );
  for (const round of [1, 2, 3, 4, 5]) await ask(round).then(answers);

  // Warm is the whole of the chat's last prompt, and not the opening that all chats share.
  const warm = (await answers()).flatMap((all) =>
    all.slice(1).map(({ usage }, at) => usage.cached_tokens >= all[at].usage.input_tokens),
  );
  console.log(`${warm.filter(Boolean).length} of ${warm.length} follow-up turns were warm`);
  expect(warm.filter(Boolean).length / warm.length).toBeGreaterThan(0.9);
  const [{ health }] = (await roost.api("GET", "/pools")).data;
  expect(Math.min(...health.map(({ chats }) => chats))).toBeGreaterThan(1);

  await ask(6);
  await station.roost.stop("SIGKILL");
  await ask(7);
  expect((await answers()).map((all) => all.length)).toEqual(topics.map(() => 7));
  expect((await roost.api("GET", "/pools")).data[0].health.map(({ error }) => error !== null)).toEqual([true, false]);
});
