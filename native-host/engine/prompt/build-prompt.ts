import type { LlamaModel, Token } from "node-llama-cpp";
import type { AnswerPart, ModelMessage, ModelRequest, ToolSpec } from "../../../contracts/model-port.ts";
import type { Opening } from "../answer/reasoning.ts";
import { thinkTags } from "../answer/reasoning-tags.ts";
import { refuse } from "../check-request.ts";
import type { ChatTemplate } from "./chat-template.ts";
import { mapStrings, textOf } from "./conversation.ts";
import { reasoningBudget, reasoningVariables } from "./reasoning-controls.ts";
import { checkTokenIds } from "./token-ids.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** All that it takes to turn a request into tokens. The model's weights need not be loaded. */
export type Language = { model: LlamaModel; vocabulary: Vocabulary; template: ChatTemplate };

export type Prompt = {
  /** What the template made. A raw prompt has none. */
  text: string;
  /** In characters, or in tokens where it came as tokens. */
  length: number;
  /** The tokens of the whole prompt, or of its first `length`. */
  encode: (length?: number) => Token[];
  opening: Opening;
  warnings: string[];
};

export function buildPrompt(request: ModelRequest, language: Language): Prompt {
  return request.raw ? rawPrompt(request, request.raw, language) : chatPrompt(request, language);
}

/** By name, so that a client which lists them in another order still finds its prompt cached. */
export function offeredTools({ tools = [], tool_choice }: ModelRequest): ToolSpec[] {
  return tool_choice === "none" ? [] : tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function chatPrompt(request: ModelRequest, { template, vocabulary }: Language): Prompt {
  const { messages, prefill, template_options = {} } = request;
  const last = messages.at(-1);
  const begun: AnswerPart[] = prefill && last?.role === "assistant" ? last.parts : [];
  const quote = (text: string): string => vocabulary.quote(text);
  const variables = { ...reasoningVariables(request), ...(mapStrings(template_options, quote) as object) };
  const history = prefill ? messages.slice(0, -1) : showFormat(request);
  let text = template.render(history, offeredTools(request), variables, new Date(request.began_at ?? Date.now()));

  const tags = template.reasoningTags ?? thinkTags;
  let opening: Opening = text.trimEnd().endsWith(tags.open) ? "reasoning" : "undecided";
  const thought = template.reasoningTags ? textOf(begun, "reasoning", "") : "";
  const answer = textOf(begun, "text", "");
  if (thought) {
    text += (opening === "reasoning" ? "" : tags.open) + quote(thought);
    opening = "reasoning";
  }
  const budget = reasoningBudget(request);
  if (opening === "reasoning" && (answer || budget === 0)) {
    text += tags.ending;
    opening = "answer";
  }
  if (answer) {
    text += (template.syntax.frames?.openers[0] ?? "") + quote(answer);
    opening = "text";
  }

  const warnings = [...template.warnings];
  if (request.reasoning && budget > 0 && !template.reasoningTags) {
    warnings.push(`reasoning: ${request.model} does not reason, and answers at once.`);
  }
  return { text, length: text.length, encode: (length) => vocabulary.encode(text.slice(0, length)), opening, warnings };
}

/**
 * The grammar conveys all of a schema but its descriptions, so only one that has some is shown. At the end, it leaves
 * the cached prefix alone.
 */
function showFormat({ messages, response_format }: ModelRequest): ModelMessage[] {
  const schema = JSON.stringify(response_format?.schema ?? {});
  if (!schema.includes('"description":"')) return messages;
  const text = `Answer in JSON that fits this schema: ${schema}`;
  const last = messages.at(-1);
  if (last?.role !== "user") return [...messages, { role: "user", parts: [{ type: "text", text }] }];
  return messages.with(-1, { ...last, parts: [...last.parts, { type: "text", text: `\n${text}` }] });
}

function rawPrompt(request: ModelRequest, raw: NonNullable<ModelRequest["raw"]>, language: Language): Prompt {
  const { model, vocabulary } = language;
  const { prompt, suffix = "" } = raw;
  const ids = typeof prompt === "string" ? [] : checkTokenIds(model, prompt, "prompt");
  const encode = (length?: number): Token[] => {
    if (!suffix) return typeof prompt === "string" ? vocabulary.encode(prompt.slice(0, length)) : ids.slice(0, length);
    const prefix = typeof prompt === "string" ? prompt : model.detokenize(ids);
    return (
      vocabulary.encodeGap(prefix.slice(0, length), suffix.slice(0, length && Math.max(0, length - prefix.length))) ??
      refuse("suffix", `${request.model} cannot fill in a gap. Leave the suffix out, or use a code model that can.`)
    );
  };
  const warnings = (["reasoning", "template_options"] as const)
    .filter((field) => request[field])
    .map((field) => `${field}: A raw prompt has no chat template, so this was not used.`);
  const start = model.tokens.bos ?? model.tokens.eos;
  return {
    text: "",
    length: prompt.length + suffix.length,
    encode(length) {
      const tokens = encode(length);
      return tokens.length > 0 ? tokens : [start ?? refuse("prompt", "This model cannot continue an empty prompt.")];
    },
    opening: "text",
    warnings,
  };
}
