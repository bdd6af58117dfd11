import type { ChatMessage, ChatRequest } from "../../../contracts/chat/openai.ts";
import type { AnswerPart, InputPart, ModelMessage, ModelRequest } from "../../../contracts/model-port.ts";

export function toModelRequest(body: ChatRequest): ModelRequest {
  const { tool_choice: choice, response_format: format } = body;
  return {
    model: body.model,
    messages: body.messages.map(toModelMessage),
    tools: body.tools?.map(({ function: { name, description, parameters, strict } }) => ({
      name,
      description: description ?? undefined,
      parameters: parameters ?? { type: "object", properties: {} },
      strict: strict ?? undefined,
    })),
    tool_choice: typeof choice === "string" ? choice : choice?.function,
    parallel_tool_calls: body.parallel_tool_calls ?? undefined,
    response_format:
      format?.type === "json_schema"
        ? { ...format.json_schema, strict: format.json_schema.strict ?? undefined }
        : format?.type === "json_object"
          ? {}
          : undefined,
    max_tokens: body.max_completion_tokens ?? body.max_tokens ?? undefined,
    temperature: body.temperature ?? undefined,
    top_p: body.top_p ?? undefined,
    top_k: body.top_k ?? undefined,
    min_p: body.min_p ?? undefined,
    seed: body.seed ?? undefined,
    stop: body.stop ? [body.stop].flat() : undefined,
    presence_penalty: body.presence_penalty ?? undefined,
    frequency_penalty: body.frequency_penalty ?? undefined,
    repeat_penalty: body.repeat_penalty ?? undefined,
  };
}

function toModelMessage(message: ChatMessage): ModelMessage {
  switch (message.role) {
    case "system":
    case "developer":
      return { role: "system", text: textOf(message.content) };
    case "user":
      return { role: "user", parts: toInputParts(message.content) };
    case "tool":
      return { role: "tool", call_id: message.tool_call_id, parts: toInputParts(message.content) };
    case "assistant": {
      const parts: AnswerPart[] = [];
      const text = textOf(message.content ?? "");
      if (message.reasoning_content) parts.push({ type: "reasoning", text: message.reasoning_content });
      if (text) parts.push({ type: "text", text });
      for (const call of message.tool_calls ?? []) parts.push({ type: "tool_call", id: call.id, ...call.function });
      return { role: "assistant", parts };
    }
  }
}

function textOf(content: string | ({ text: string } | { refusal: string })[]): string {
  return typeof content === "string"
    ? content
    : content.map((part) => ("text" in part ? part.text : part.refusal)).join("\n");
}

function toInputParts(content: Extract<ChatMessage, { role: "user" }>["content"]): InputPart[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return content.map((part) => (part.type === "text" ? part : { type: "image", url: part.image_url.url }));
}
