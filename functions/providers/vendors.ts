/** How the vendors that share a protocol differ. */
import type { Provider, Vendor } from "../../contracts/providers.ts";

/** Fields of the port that Chat Completions servers name in their own ways. */
const chatNames = {
  max_tokens: "max_tokens",
  temperature: "temperature",
  top_p: "top_p",
  top_k: "top_k",
  min_p: "min_p",
  seed: "seed",
  stop: "stop",
  presence_penalty: "presence_penalty",
  frequency_penalty: "frequency_penalty",
  repeat_penalty: "repeat_penalty",
  logit_bias: "logit_bias",
  parallel_tool_calls: "parallel_tool_calls",
  template_options: "chat_template_kwargs",
};

export interface Quirks {
  /** Null where the vendor refuses or ignores the field. */
  chatNames: Record<keyof typeof chatNames, string | null>;
  lacks: ("logprobs" | "tool_choice" | "completions")[];
  /** `flat` is `reasoning_effort`; `nested` is `reasoning: {effort}` or `reasoning: {max_tokens}`. */
  effort: "flat" | "nested";
  /** The field of an assistant message that takes its reasoning back. */
  pastReasoning: "reasoning_content" | "reasoning" | null;
  /** Whether a last assistant message is continued. */
  prefill: "yes" | "no" | "unknown";
  /** The `service_tier` of fast mode. */
  fastTier: string | null;
  cacheKey: "prompt_cache_key" | "session_id" | null;
  /** Models that cache only when asked to with `cache_control`, and the field that keeps a prompt for a day. */
  cacheControlFor?: RegExp;
  cacheRetention?: "prompt_cache_retention";
  /** It wrote the protocol, so the AI SDK's list of models and their limits applies, and so does its strictness. */
  firstParty?: true;
  /** Every model returns encrypted reasoning when asked. */
  encryptsReasoning?: true;
  templatesRawPrompts?: true;
  /** A free route that needs the key, where the list of models does not. */
  keyRoute?: string;
  /** Listed models that neither chat nor embed. */
  unusable?: RegExp;
}

const compatible: Quirks = {
  chatNames,
  lacks: [],
  effort: "flat",
  pastReasoning: "reasoning_content",
  prefill: "unknown",
  fastTier: "priority",
  cacheKey: null,
};

const hostedNames = { ...chatNames, top_k: null, min_p: null, repeat_penalty: null, template_options: null };
const noPenalties = { presence_penalty: null, frequency_penalty: null, logit_bias: null };

export const vendors: (Vendor & { quirks: Partial<Quirks> })[] = [
  {
    id: "openai",
    name: "OpenAI",
    protocol: "openai-responses",
    base_url: "https://api.openai.com/v1",
    key_url: "https://platform.openai.com/api-keys",
    quirks: {
      chatNames: { ...hostedNames, max_tokens: "max_completion_tokens" },
      pastReasoning: null,
      prefill: "no",
      cacheKey: "prompt_cache_key",
      cacheRetention: "prompt_cache_retention",
      firstParty: true,
      unusable: /whisper|tts|dall-e|image|moderation|realtime|transcribe|audio|sora/,
    },
  },
  {
    id: "anthropic",
    name: "Anthropic",
    protocol: "anthropic",
    base_url: "https://api.anthropic.com/v1",
    key_url: "https://platform.claude.com/settings/keys",
    quirks: { firstParty: true },
  },
  {
    id: "google",
    name: "Google",
    protocol: "google",
    base_url: "https://generativelanguage.googleapis.com/v1beta",
    key_url: "https://aistudio.google.com/apikey",
    quirks: { unusable: /tts|image/ },
  },
  {
    id: "xai",
    name: "xAI",
    protocol: "openai-responses",
    base_url: "https://api.x.ai/v1",
    key_url: "https://console.x.ai",
    quirks: {
      chatNames: { ...hostedNames, logit_bias: null, max_tokens: "max_completion_tokens" },
      encryptsReasoning: true,
      unusable: /image|imagine/,
    },
  },
  {
    id: "openrouter",
    name: "OpenRouter",
    protocol: "openai-chat",
    base_url: "https://openrouter.ai/api/v1",
    key_url: "https://openrouter.ai/keys",
    quirks: {
      chatNames: { ...chatNames, repeat_penalty: "repetition_penalty", template_options: null },
      effort: "nested",
      pastReasoning: "reasoning",
      prefill: "yes",
      cacheKey: "session_id",
      cacheControlFor: /^~?anthropic\//,
      keyRoute: "/key",
    },
  },
  {
    id: "groq",
    name: "Groq",
    protocol: "openai-chat",
    base_url: "https://api.groq.com/openai/v1",
    key_url: "https://console.groq.com/keys",
    quirks: {
      chatNames: { ...hostedNames, ...noPenalties, max_tokens: "max_completion_tokens" },
      lacks: ["logprobs", "completions"],
      pastReasoning: null,
      prefill: "yes",
      fastTier: "performance",
      unusable: /whisper|tts|orpheus/,
    },
  },
  {
    id: "sambanova",
    name: "SambaNova",
    protocol: "openai-chat",
    base_url: "https://api.sambanova.ai/v1",
    key_url: "https://cloud.sambanova.ai/apis",
    quirks: {
      chatNames: { ...chatNames, logit_bias: null, min_p: null, repeat_penalty: null, seed: null },
      lacks: ["logprobs"],
      pastReasoning: "reasoning",
      fastTier: null,
      unusable: /whisper/i,
    },
  },
  {
    id: "ollama",
    name: "Ollama",
    protocol: "openai-chat",
    base_url: "http://127.0.0.1:11434/v1",
    quirks: {
      chatNames: { ...hostedNames, logit_bias: null, parallel_tool_calls: null },
      lacks: ["tool_choice"],
      pastReasoning: "reasoning",
      templatesRawPrompts: true,
      fastTier: null,
    },
  },
];

export function quirksOf({ vendor }: Provider): Quirks {
  return { ...compatible, ...vendors.find(({ id }) => id === vendor)?.quirks };
}
