import { openaiRoutes } from "../../../contracts/chat/openai.ts";
import { localModelRoutes } from "../../../contracts/local-models.ts";
import { systemRoutes } from "../../../contracts/system.ts";
import { fault, ok, type Verdict, warning } from "../check.ts";
import type { Scratch } from "./scratch.ts";

/** A driver that computes wrongly still writes something, so the answer has to be right. */
export async function tryModel({ client }: Scratch): Promise<Verdict> {
  const { data } = await client.call(localModelRoutes.list, {});
  const [smallest] = data.filter(({ kind }) => kind === "chat").toSorted((a, b) => a.size_bytes - b.size_bytes);
  if (!smallest) return warning("There is no chat model to try.", "Get one with `roost pull`.");
  const messages = [{ role: "user" as const, content: "What is the capital of France? Answer in one sentence." }];
  const body = { model: smallest.id, messages, temperature: 0, max_tokens: 48, reasoning_effort: "none" as const };
  const first = await client.call(openaiRoutes.chat, { body });
  const began = performance.now();
  const { usage } = await client.call(openaiRoutes.chat, { body });
  const speed = Math.round(usage.completion_tokens / ((performance.now() - began) / 1000));
  const device = (await client.call(systemRoutes.health, {})).resident_models[0]?.device;
  const said = first.choices[0]?.message.content ?? "";
  if (!/paris/i.test(said)) {
    return fault(
      `Asked for the capital of France on ${device}, ${smallest.id} said “${said}”.`,
      "Update the GPU's driver, or try another model.",
    );
  }
  if (!usage.prompt_tokens_details.cached_tokens)
    return warning(`${smallest.id} computed its prompt twice.`, "The Engine page says why a prompt misses the cache.");
  return ok(`${smallest.id} on ${device}: right, from its cache the second time, at about ${speed} tokens a second`);
}
