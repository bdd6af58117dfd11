import type { ChatMessage, ChatRequest } from "../../../contracts/chat/openai.ts";
import { invalidField } from "../../../contracts/errors.ts";
import type { AnswerPart, InputPart, ModelMessage } from "../../../contracts/model-port.ts";
import type { Prompt } from "../generation.ts";
import { assistantMessage, filePart, joinTexts, textPart } from "../translation/parts.ts";
import { samplingOf, serviceOf, stopsOf } from "../translation/sampling.ts";
import { allowOnly, type ToolFields, toToolSpec } from "../translation/tools.ts";
import type { Warnings } from "../warnings.ts";

export function toPrompt(body: ChatRequest, warnings: Warnings): Prompt {
  const { response_format: format, reasoning } = body;
  const effort = body.reasoning_effort ?? (reasoning?.enabled === false ? "none" : reasoning?.effort);
  if (body.top_logprobs && !body.logprobs) throw invalidField("top_logprobs", "Set logprobs to true as well.");
  if (body.continue_final_message && body.messages.at(-1)?.role !== "assistant") {
    throw invalidField("continue_final_message", "The last message must be the assistant's.");
  }
  if (body.store) warnings.add("store: Chat completions are not stored, but responses are");
  return {
    messages: body.messages.map(toModelMessage),
    prefill: body.continue_final_message,
    ...toolsOf(body),
    parallel_tool_calls: body.parallel_tool_calls,
    response_format:
      format?.type === "json_schema"
        ? format.json_schema
        : format?.type === "json_object"
          ? { schema: format.schema }
          : undefined,
    max_tokens: body.max_completion_tokens ?? body.max_tokens,
    stop: stopsOf(body.stop),
    ...samplingOf(body),
    logit_bias: body.logit_bias,
    logprobs: body.logprobs ? (body.top_logprobs ?? 0) : undefined,
    reasoning: effort || reasoning ? { effort, budget_tokens: reasoning?.max_tokens } : undefined,
    template_options: body.chat_template_kwargs,
    ...serviceOf(body, warnings),
  };
}

function toolsOf({ tools: declared, tool_choice: choice }: ChatRequest): ToolFields {
  const tools = declared?.map((tool) => toToolSpec(tool.function));
  if (typeof choice !== "object") return { tools, tool_choice: choice === "any" ? "required" : choice };
  if (choice.type === "function") return { tools, tool_choice: choice.function };
  const { tools: allowed, mode } = choice.allowed_tools;
  return allowOnly(
    tools ?? [],
    allowed.map((tool) => tool.function.name),
    mode,
  );
}

function toModelMessage(message: ChatMessage): ModelMessage {
  switch (message.role) {
    case "system":
    case "developer":
      return { role: "system", text: joinTexts(message.content) };
    case "user":
      return { role: "user", parts: toInputParts(message.content) };
    case "tool":
      return { role: "tool", call_id: message.tool_call_id, parts: toInputParts(message.content ?? "") };
    case "assistant": {
      const { content = message.refusal ?? "", tool_calls: calls = [] } = message;
      const texts =
        typeof content === "string" ? [content] : content.map((part) => ("text" in part ? part.text : part.refusal));
      return assistantMessage([
        { type: "reasoning", text: message.reasoning_content ?? message.reasoning ?? "" },
        ...texts.map(textPart),
        ...calls.map(({ id, ...call }): AnswerPart => ({ type: "tool_call", id, ...call.function })),
      ]);
    }
  }
}

function toInputParts(content: Extract<ChatMessage, { role: "user" }>["content"]): InputPart[] {
  if (typeof content === "string") return [textPart(content)];
  return content.map((part) => {
    if (part.type === "image_url") return { type: "image", url: part.image_url.url };
    return part.type === "file" ? filePart(part.file.file_data, part.file.filename) : part;
  });
}
