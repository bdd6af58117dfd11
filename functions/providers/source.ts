import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { z } from "zod";
import { RoostError } from "../../contracts/errors.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import type { ListedModel } from "../../contracts/models.ts";
import type { Provider } from "../../contracts/providers.ts";
import { exit } from "../../platform/exit.ts";
import type { Platform } from "../../platform/index.ts";
import type { ModelSource } from "../../platform/models.ts";
import { toCallOptions } from "./call-options.ts";
import { toChunks } from "./chunks.ts";
import { toProviderError } from "./failure.ts";
import { findProvider, keyOf, listProviders } from "./store.ts";

const discoveryMs = 3000;

export function providerModels(platform: Platform): ModelSource {
  return {
    async list({ openOnly }) {
      const providers = (await listProviders(platform)).filter(({ open }) => open || !openOnly);
      // One provider that is down must not hide the other models.
      return (await Promise.all(providers.map((provider) => discover(platform, provider).catch(() => [])))).flat();
    },
    async find(id) {
      const [, providerId, name] = /^([^/]+)\/(.+)$/.exec(id ?? "") ?? [];
      const provider = providerId && (await findProvider(platform, providerId));
      if (!id || !name || !provider) return undefined;
      return {
        id,
        open: provider.open,
        generate: (request, signal) => generate(platform, provider, name, request, signal),
        countTokens: () => Promise.reject(new RoostError("invalid_request", "A provider cannot count tokens.")),
        embed: () => Promise.reject(new RoostError("invalid_request", "A provider cannot make embeddings.")),
      };
    },
  };
}

async function discover(platform: Platform, provider: Provider): Promise<ListedModel[]> {
  const key = await keyOf(platform, provider);
  const response = await exit(`provider ${provider.id}`)(`${provider.base_url.replace(/\/+$/, "")}/models`, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.timeout(discoveryMs),
  });
  const { data } = z.object({ data: z.array(z.object({ id: z.string() })) }).parse(await response.json());
  const created = Math.floor(Date.parse(provider.created_at) / 1000);
  return data.map(({ id }) => ({
    id: `${provider.id}/${id}`,
    object: "model",
    created,
    owned_by: provider.id,
    local: false,
  }));
}

async function* generate(
  platform: Platform,
  provider: Provider,
  name: string,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncGenerator<ModelChunk> {
  const apiKey = await keyOf(platform, provider);
  const { top_k, min_p, repeat_penalty, parallel_tool_calls } = request;
  const model = createOpenAICompatible({
    name: "remote",
    baseURL: provider.base_url,
    apiKey,
    fetch: exit(`provider ${provider.id}`),
    includeUsage: true,
    supportsStructuredOutputs: true,
  }).chatModel(name);
  try {
    const { stream } = await model.doStream({
      ...toCallOptions(request),
      providerOptions: {
        remote: {
          top_k,
          min_p,
          repeat_penalty,
          parallel_tool_calls,
          strictJsonSchema: request.response_format?.strict ?? false,
        },
      },
      abortSignal: signal,
    });
    yield* toChunks(stream);
  } catch (thrown) {
    signal.throwIfAborted();
    throw toProviderError(thrown, provider, apiKey);
  }
}
