/** From a list of items to the model port's messages. */
import type { ContentPart, InputItem } from "../../../contracts/chat/response-items.ts";
import { invalidField } from "../../../contracts/errors.ts";
import type { AnswerPart, InputPart, ModelMessage } from "../../../contracts/model-port.ts";
import { assistantMessage, filePart, joinTexts, textPart } from "../translation/parts.ts";
import { unseal } from "../translation/sealed-data.ts";
import type { Warnings } from "../warnings.ts";
import { flatName } from "./tools.ts";

export function toModelMessages(items: InputItem[], warnings: Warnings): ModelMessage[] {
  const messages: ModelMessage[] = [];
  // The items of one answer come one after another, and make one message.
  const answer = (...parts: AnswerPart[]): void => {
    const last = messages.at(-1);
    if (last?.role === "assistant") last.parts.push(...parts);
    else messages.push({ role: "assistant", parts });
  };
  for (const item of items) {
    switch (item.type) {
      case "message":
        if (item.role === "user") messages.push({ role: "user", parts: toInputParts(item.content) });
        else if (item.role === "assistant") for (const part of toTexts(item)) answer(part);
        else messages.push({ role: "system", text: joinTexts(toTexts(item)) });
        break;
      case "reasoning": {
        const text = joinTexts((item.content?.length ? item.content : item.summary) ?? []);
        const provider_data = unseal(item.encrypted_content, (reasoningEncryptedContent) => ({
          openai: { itemId: item.id, reasoningEncryptedContent },
        }));
        answer({ type: "reasoning", text, provider_data });
        break;
      }
      case "function_call":
      case "custom_tool_call": {
        const text = item.type === "function_call" ? item.arguments : JSON.stringify({ input: item.input });
        answer({
          type: "tool_call",
          id: item.call_id,
          name: flatName(item),
          arguments: text,
        });
        break;
      }
      case "function_call_output":
      case "custom_tool_call_output":
        messages.push({ role: "tool", call_id: item.call_id, parts: toInputParts(item.output) });
        break;
      case "additional_tools":
        break;
      default:
        warnings.add(`input: A ${item.type} item means something only to its vendor and was skipped`);
    }
  }
  return messages.map((message) => (message.role === "assistant" ? assistantMessage(message.parts) : message));
}

function toInputParts(content: string | ContentPart[]): InputPart[] {
  if (typeof content === "string") return [textPart(content)];
  return content.map((part) => {
    if (part.type === "input_image") return { type: "image", url: part.image_url };
    if (part.type !== "input_file") return textPart(part.type === "refusal" ? part.refusal : part.text);
    return part.file_url
      ? { type: "file", url: part.file_url, name: part.filename }
      : filePart(part.file_data ?? "", part.filename);
  });
}

function toTexts({ role, content }: Extract<InputItem, { type: "message" }>): ReturnType<typeof textPart>[] {
  return toInputParts(content).map((part) => {
    if (part.type === "text") return part;
    throw invalidField("input", `A message of the ${role} holds only text. Put the ${part.type} in a user message.`);
  });
}
