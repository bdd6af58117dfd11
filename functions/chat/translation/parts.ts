/** One way to build messages, so that a conversation makes the same prompt in every dialect. */
import type { AnswerPart, InputPart, ModelMessage } from "../../../contracts/model-port.ts";

export function textPart(text: string): { type: "text"; text: string } {
  return { type: "text", text };
}

export function joinTexts(content: string | { text: string }[]): string {
  return typeof content === "string" ? content : content.map(({ text }) => text).join("\n");
}

export function assistantMessage(parts: AnswerPart[]): ModelMessage {
  const saysSomething = (part: AnswerPart): boolean =>
    part.type === "tool_call" || part.text !== "" || (part.type === "reasoning" && part.provider_data !== undefined);
  return { role: "assistant", parts: parts.filter(saysSomething) };
}

/** OpenAI's clients send a file as a data: URL, or as bare base64 if it is a PDF. */
export function filePart(data: string, name: string | undefined): InputPart {
  return { type: "file", url: data.startsWith("data:") ? data : `data:application/pdf;base64,${data}`, name };
}
