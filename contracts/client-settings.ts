/** What points a coding agent at Roost, whether its owner starts it or Roost does. */

export interface Target {
  /** Roost's address, with no path. */
  url: string;
  model: string;
  /** In tokens. */
  context: number;
  key: string;
}

/** These clients set the answer's room aside before they fill the rest. */
export const answerRoom = (context: number): number => Math.min(32_000, Math.floor(context / 4));

export const claudeCodeVariables = ({ url, model, context, key }: Target): Record<string, string> => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_AUTH_TOKEN: key,
  ANTHROPIC_API_KEY: "",
  ANTHROPIC_MODEL: model,
  ANTHROPIC_DEFAULT_OPUS_MODEL: model,
  ANTHROPIC_DEFAULT_SONNET_MODEL: model,
  ANTHROPIC_DEFAULT_HAIKU_MODEL: model,
  CLAUDE_CODE_MAX_CONTEXT_TOKENS: String(context),
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(answerRoom(context)),
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
});

export const opencodeConfig = ({ url, model, context, key }: Target): object => ({
  $schema: "https://opencode.ai/config.json",
  model: `roost/${model}`,
  small_model: `roost/${model}`,
  provider: {
    roost: {
      npm: "@ai-sdk/openai-compatible",
      name: "Roost",
      options: { baseURL: `${url}/v1`, apiKey: key },
      models: { [model]: { name: model, limit: { context, output: answerRoom(context) } } },
    },
  },
});
