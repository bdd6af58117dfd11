/** How to point each client at Roost. The command line and the web app both print this table. */

import { answerRoom, claudeCodeVariables, opencodeConfig, type Target } from "../../contracts/client-settings.ts";

export interface Settings {
  env?: Record<string, string>;
  /** To be created, or merged into what is there. */
  files?: { path: string; text: string }[];
  code?: { language: string; text: string }[];
  command?: string[];
  notes?: string[];
}

interface Client {
  name: string;
  speaks: string;
  /** About how many tokens its own instructions and tools take. */
  ownPrompt?: number;
  settings(target: Target): Settings;
}

/** A JSON string is also a string in TOML, YAML, Python and JavaScript. */
const quoted = (text: string): string => JSON.stringify(text);
const json = (value: unknown): string => JSON.stringify(value, null, 2);
const lines = (...all: string[]): string => all.join("\n");
const hello = '[{"role": "user", "content": "Hello"}]';
const python = (...all: string[]) => ({ language: "Python", text: lines(...all) });
const javaScript = (...all: string[]) => ({ language: "JavaScript", text: lines(...all) });

export const clients = {
  "claude-code": {
    name: "Claude Code",
    speaks: "Anthropic Messages",
    ownPrompt: 13_000,
    settings: (target) => ({
      env: claudeCodeVariables(target),
      command: ["claude"],
      notes: ["To keep these, put them under `env` in `~/.claude/settings.json`."],
    }),
  },
  codex: {
    name: "Codex",
    speaks: "Responses",
    ownPrompt: 10_000,
    settings: ({ url, model, context, key }) => ({
      files: [
        {
          path: "~/.codex/roost.config.toml",
          text: lines(
            `model = ${quoted(model)}`,
            'model_provider = "roost"',
            `model_context_window = ${context}`,
            "",
            "[model_providers.roost]",
            'name = "Roost"',
            `base_url = ${quoted(`${url}/v1`)}`,
            'wire_api = "responses"',
            'env_key = "ROOST_API_KEY"',
          ),
        },
      ],
      env: { ROOST_API_KEY: key },
      command: ["codex", "--profile", "roost"],
      notes: ["To use Roost always, or with a Codex that has no profile files, put the same lines in `config.toml`."],
    }),
  },
  opencode: {
    name: "opencode",
    ownPrompt: 8000,
    speaks: "Chat Completions",
    settings: (target) => ({
      files: [{ path: "~/.config/opencode/opencode.json", text: json(opencodeConfig(target)) }],
      command: ["opencode"],
    }),
  },
  aider: {
    name: "Aider",
    speaks: "Chat Completions",
    settings: ({ url, model, context, key }) => ({
      files: [
        {
          path: "~/.aider.model.metadata.json",
          text: json({
            [`openai/${model}`]: {
              max_input_tokens: context,
              max_output_tokens: answerRoom(context),
              litellm_provider: "openai",
              mode: "chat",
            },
          }),
        },
      ],
      env: { OPENAI_API_BASE: `${url}/v1`, OPENAI_API_KEY: key },
      command: ["aider", "--model", `openai/${model}`],
    }),
  },
  continue: {
    name: "Continue",
    speaks: "Chat Completions",
    settings: ({ url, model, context, key }) => ({
      files: [
        {
          path: "~/.continue/config.yaml",
          text: lines(
            "name: Roost",
            "version: 1.0.0",
            "schema: v1",
            "models:",
            `  - name: ${quoted(`${model} (Roost)`)}`,
            "    provider: openai",
            `    model: ${quoted(model)}`,
            `    apiBase: ${quoted(`${url}/v1`)}`,
            `    apiKey: ${quoted(key)}`,
            "    capabilities: [tool_use]",
            "    defaultCompletionOptions:",
            `      contextLength: ${context}`,
            `      maxTokens: ${answerRoom(context)}`,
          ),
        },
      ],
    }),
  },
  zed: {
    name: "Zed",
    speaks: "Chat Completions",
    settings: ({ url, model, context, key }) => ({
      files: [
        {
          path: "~/.config/zed/settings.json",
          text: json({
            language_models: {
              openai_compatible: {
                Roost: { api_url: `${url}/v1`, available_models: [{ name: model, max_tokens: context }] },
              },
            },
          }),
        },
      ],
      env: { ROOST_API_KEY: key },
      command: ["zed"],
      notes: ["A Zed that is not started from this shell takes the key in its agent settings instead."],
    }),
  },
  "open-webui": {
    name: "Open WebUI",
    speaks: "Ollama",
    settings: ({ url }) => ({
      env: { OLLAMA_BASE_URL: url },
      command: ["open-webui", "serve"],
      notes: [
        `It reads this at its first start only. Later, or to give a key, set ${url} as an Ollama connection in its admin settings.`,
        "In Docker on Linux, add `--network=host`. Any other container calls over a network, which needs `roost serve --host` and a key.",
      ],
    }),
  },
  ollama: {
    name: "Ollama SDK and apps",
    speaks: "Ollama",
    settings: ({ url, model, key }) => ({
      env: { OLLAMA_HOST: url },
      code: [
        python(
          "from ollama import Client",
          "",
          `client = Client(host=${quoted(url)}, headers={"Authorization": ${quoted(`Bearer ${key}`)}})`,
          `print(client.chat(model=${quoted(model)}, messages=${hello}).message.content)`,
        ),
        javaScript(
          'import { Ollama } from "ollama";',
          "",
          `const client = new Ollama({ host: ${quoted(url)}, headers: { Authorization: ${quoted(`Bearer ${key}`)} } });`,
          `const answer = await client.chat({ model: ${quoted(model)}, messages: ${hello} });`,
          "console.log(answer.message.content);",
        ),
      ],
      notes: [
        `In an app that asks for Ollama's address, give ${url}. For one that does not ask, stop Ollama and run \`roost serve --port 11434\`.`,
      ],
    }),
  },
  openai: {
    name: "OpenAI SDK",
    speaks: "Chat Completions, Responses",
    settings: ({ url, model, key }) => ({
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key },
      code: [
        python(
          "from openai import OpenAI",
          "",
          `answer = OpenAI().chat.completions.create(model=${quoted(model)}, messages=${hello})`,
          "print(answer.choices[0].message.content)",
        ),
        javaScript(
          'import OpenAI from "openai";',
          "",
          `const answer = await new OpenAI().chat.completions.create({ model: ${quoted(model)}, messages: ${hello} });`,
          "console.log(answer.choices[0].message.content);",
        ),
      ],
    }),
  },
  anthropic: {
    name: "Anthropic SDK",
    speaks: "Anthropic Messages",
    settings: ({ url, model, key }) => ({
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key },
      code: [
        python(
          "from anthropic import Anthropic",
          "",
          `answer = Anthropic().messages.create(model=${quoted(model)}, max_tokens=1024, messages=${hello})`,
          "print(answer.content)",
        ),
        javaScript(
          'import Anthropic from "@anthropic-ai/sdk";',
          "",
          `const answer = await new Anthropic().messages.create({ model: ${quoted(model)}, max_tokens: 1024, messages: ${hello} });`,
          "console.log(answer.content);",
        ),
      ],
    }),
  },
  langchain: {
    name: "LangChain",
    speaks: "Chat Completions",
    settings: ({ url, model, key }) => ({
      code: [
        python(
          "from langchain_openai import ChatOpenAI",
          "",
          `model = ChatOpenAI(model=${quoted(model)}, base_url=${quoted(`${url}/v1`)}, api_key=${quoted(key)})`,
          'print(model.invoke("Hello").content)',
        ),
        javaScript(
          'import { ChatOpenAI } from "@langchain/openai";',
          "",
          `const model = new ChatOpenAI({ model: ${quoted(model)}, apiKey: ${quoted(key)}, configuration: { baseURL: ${quoted(`${url}/v1`)} } });`,
          'console.log((await model.invoke("Hello")).content);',
        ),
      ],
      notes: [
        "In Python, give `OpenAIEmbeddings` the option `check_embedding_ctx_length=False`, or it sends OpenAI's token numbers in place of text.",
      ],
    }),
  },
} satisfies Record<string, Client>;

export type ClientId = keyof typeof clients;
