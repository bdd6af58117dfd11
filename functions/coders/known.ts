/** The agents that Roost looks for. Each is installed by its owner, and none comes with Roost. */
import { claudeCodeVariables, opencodeConfig, type Target } from "../../contracts/client-settings.ts";

interface Pointing {
  env: Record<string, string>;
  /** Its own name for the model, if a thread has to be told. */
  model?: string;
}

export interface Known {
  name: string;
  command: string;
  args: string[];
  install: string;
  /** Has it ask before it changes anything, so that Roost's approvals decide. The owner's variables win over these. */
  env: Record<string, string>;
  /** The same, as the mode and the `_meta` of a thread. */
  mode?: string;
  meta?: Record<string, unknown>;
  /** Absent if it speaks none of Roost's model APIs. */
  point?(target: Target): Pointing;
}

export const known = new Map<string, Known>([
  [
    "opencode",
    {
      name: "opencode",
      command: "opencode",
      args: ["acp"],
      install: "npm install -g opencode-ai",
      env: { OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask", webfetch: "ask", websearch: "ask" }) },
      point: (target) => ({
        model: `roost/${target.model}`,
        env: {
          OPENCODE_CONFIG_CONTENT: JSON.stringify({
            ...opencodeConfig(target),
            enabled_providers: ["roost"],
            share: "disabled",
          }),
          OPENCODE_DISABLE_AUTOUPDATE: "1",
          OPENCODE_DISABLE_MODELS_FETCH: "1",
        },
      }),
    },
  ],
  [
    "codex",
    {
      name: "Codex",
      command: "codex-acp",
      args: [],
      install: "npm install -g @agentclientprotocol/codex-acp",
      env: { INITIAL_AGENT_MODE: "read-only" },
      point: ({ url, model, context, key }) => ({
        env: {
          MODEL_PROVIDER: "roost",
          CODEX_CONFIG: JSON.stringify({
            model,
            model_provider: "roost",
            model_context_window: context,
            model_providers: {
              roost: { name: "Roost", base_url: `${url}/v1`, wire_api: "responses", env_key: "ROOST_API_KEY" },
            },
          }),
          ROOST_API_KEY: key,
        },
      }),
    },
  ],
  [
    "claude-code",
    {
      name: "Claude Code",
      command: "claude-agent-acp",
      args: [],
      install: "npm install -g @agentclientprotocol/claude-agent-acp",
      env: {},
      mode: "default",
      meta: { claudeCode: { options: { allowDangerouslySkipPermissions: false } } },
      point: (target) => ({ env: claudeCodeVariables(target) }),
    },
  ],
  [
    "gemini",
    { name: "Gemini CLI", command: "gemini", args: ["--acp"], install: "npm install -g @google/gemini-cli", env: {} },
  ],
]);

/** For any other command: the variables that OpenAI's and Anthropic's SDKs read. */
export const pointAny = ({ url, model, key }: Target): Pointing => ({
  env: {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: key,
    OPENAI_MODEL: model,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_AUTH_TOKEN: key,
    ANTHROPIC_MODEL: model,
  },
});
