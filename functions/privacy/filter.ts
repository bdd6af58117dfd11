import type { Attribution } from "../../contracts/activity.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { digest } from "../../core/ids.ts";
import type { Platform } from "../../platform/index.ts";
import type { Model } from "../../platform/models.ts";
import { readStored } from "../settings/index.ts";
import { type FilteredCall, type Prepared, prepare } from "./prepare.ts";
import { restored } from "./restore.ts";
import { withOriginals } from "./signed.ts";
import { rewriteInput, rewriteRequest } from "./texts.ts";

type Calls = Pick<Model, "generate" | "countTokens" | "embed">;
/** Opens the model, with its way out passed through `guard`. */
type Open = (attribution: Attribution, guard: Prepared<unknown>["guard"]) => Promise<Calls>;

const hint =
  "Private details have been replaced by numbered placeholders in square brackets. Write a placeholder exactly as it is, in answers and in tool calls, and the real value takes its place.";

/** It is there whether or not anything is hidden yet, so that the prompt only grows. */
function withHint(request: ModelRequest): ModelRequest {
  if (request.raw) return request;
  const [first, ...rest] = request.messages;
  const [text, others] = first?.role === "system" ? [`${first.text}\n\n${hint}`, rest] : [hint, request.messages];
  return { ...request, messages: [{ role: "system", text }, ...others] };
}

const unfiltered = <Request>(request: Request): Prepared<Request> => ({
  request,
  values: new Map(),
  guard: (exit) => exit,
});

async function callTo(
  platform: Platform,
  provider: string,
  signal: AbortSignal,
  attribution: Attribution,
): Promise<FilteredCall | undefined> {
  const { privacy: settings } = await readStored(platform);
  const on = settings.enabled && !settings.unfiltered_providers.includes(provider);
  return on ? { platform, settings, attribution, signal } : undefined;
}

/** For texts that go to a provider, and from which none comes back. */
export async function filteredTexts(
  platform: Platform,
  provider: string,
  texts: string[],
  attribution: Attribution,
  signal: AbortSignal,
): Promise<Prepared<string[]>> {
  const call = await callTo(platform, provider, signal, attribution);
  return call ? prepare(call, (rewriter) => texts.map((text) => rewriter.text(text))) : unfiltered(texts);
}

/** For one text that goes to a peer's agent, and the answer that comes back. */
export async function* filteredAnswer(
  platform: Platform,
  peer: string,
  text: string,
  attribution: Attribution,
  signal: AbortSignal,
  send: (text: string, guard: Prepared<unknown>["guard"]) => AsyncIterable<ModelChunk>,
): AsyncGenerator<ModelChunk> {
  const { request, values, guard } = await filteredTexts(platform, peer, [text], attribution, signal);
  yield* restored(send(request.join(""), guard), values, false);
}

/** A provider's model behind the privacy filter, which each call passes through if it is on for that provider. */
export function filtered(platform: Platform, provider: string, open: Open): Calls {
  const callFor = (signal: AbortSignal, attribution: Attribution): Promise<FilteredCall | undefined> =>
    callTo(platform, provider, signal, attribution);

  async function preparePrompt(call: FilteredCall | undefined, given: ModelRequest): Promise<Prepared<ModelRequest>> {
    if (!call) return unfiltered(withOriginals(given));
    // Clients use their user's name or address as this key.
    const cache = given.cache?.key ? { ...given.cache, key: await digest(given.cache.key) } : given.cache;
    return prepare(call, (rewriter) => rewriteRequest(withHint({ ...given, cache }), rewriter));
  }

  return {
    async *generate(given, signal, attribution = {}) {
      const call = await callFor(signal, attribution);
      const { request, values, guard } = await preparePrompt(call, given);
      const chunks = (await open(attribution, guard)).generate(request, signal);
      yield* call ? restored(chunks, values, request.response_format !== undefined) : chunks;
    },
    async countTokens(given, signal, attribution = {}) {
      const { request, guard } = await preparePrompt(await callFor(signal, attribution), given);
      return (await open(attribution, guard)).countTokens(request, signal);
    },
    async embed(given, signal, attribution = {}) {
      const call = await callFor(signal, attribution);
      const { request, guard } = call
        ? await prepare(call, (rewriter) => ({
            ...given,
            input: given.input.map((one) => rewriteInput(one, rewriter)),
          }))
        : unfiltered(given);
      return (await open(attribution, guard)).embed(request, signal);
    },
  };
}
