/** From Anthropic's blocks to the model port's messages. */
import type { AnthropicMessage, AssistantBlock, ContentBlock } from "../../../contracts/chat/anthropic.ts";
import type { AnswerPart, InputPart, ModelMessage } from "../../../contracts/model-port.ts";
import { assistantMessage, joinTexts, textPart } from "../translation/parts.ts";
import { unseal } from "../translation/sealed-data.ts";
import type { Warnings } from "../warnings.ts";

export function blocksOf<Block>(content: string | Block[]): (Block | ReturnType<typeof textPart>)[] {
  return typeof content === "string" ? [textPart(content)] : content;
}

export function toModelMessages(message: AnthropicMessage, warnings: Warnings): ModelMessage[] {
  if (message.role === "system") return [{ role: "system", text: joinTexts(message.content) }];
  if (message.role === "assistant") {
    return [assistantMessage(blocksOf(message.content).flatMap((block) => toAnswerParts(block, warnings)))];
  }
  const results: ModelMessage[] = [];
  const parts: InputPart[] = [];
  for (const block of blocksOf(message.content)) {
    if (block.type !== "tool_result") for (const part of toInputParts(block)) parts.push(part);
    else {
      const { tool_use_id: call_id, content = "", is_error } = block;
      results.push({ role: "tool", call_id, parts: blocksOf(content).flatMap(toInputParts), is_error });
    }
  }
  return parts.length > 0 ? [...results, { role: "user", parts }] : results;
}

function toInputParts(block: ContentBlock): InputPart[] {
  switch (block.type) {
    case "text":
      return [textPart(block.text)];
    case "image":
      return [{ type: "image", url: urlOf(block.source) }];
    case "search_result":
      return [textPart([block.title, block.source, joinTexts(block.content)].join("\n"))];
    case "tool_reference":
      return [textPart(block.tool_name)];
    case "document": {
      const { source, title, context } = block;
      const labels = [title, context].filter((label) => label !== undefined).map(textPart);
      if (source.type === "text") return [...labels, textPart(source.data)];
      if (source.type === "content") return [...labels, ...blocksOf(source.content).flatMap(toInputParts)];
      return [...labels, { type: "file", url: urlOf(source), name: title }];
    }
  }
}

function urlOf(source: Extract<ContentBlock, { type: "image" }>["source"]): string {
  return source.type === "url" ? source.url : `data:${source.media_type};base64,${source.data}`;
}

function toAnswerParts(block: AssistantBlock, warnings: Warnings): AnswerPart[] {
  switch (block.type) {
    case "text":
      return [textPart(block.text)];
    case "thinking": {
      const provider_data = unseal(block.signature, (signature) => ({ anthropic: { signature } }));
      return [{ type: "reasoning", text: block.thinking, provider_data }];
    }
    case "redacted_thinking":
      return [{ type: "reasoning", text: "", provider_data: { anthropic: { redactedData: block.data } } }];
    case "tool_use": {
      const { id, name, input } = block;
      return [{ type: "tool_call", id, name, arguments: JSON.stringify(input) }];
    }
    default:
      warnings.add(`messages: A ${block.type} block means something only to its vendor and was skipped`);
      return [];
  }
}
