import type { InputItem } from "../../../contracts/chat/response-items.ts";
import type { ResponsePrompt, ResponseRequest } from "../../../contracts/chat/responses.ts";
import { invalidField } from "../../../contracts/errors.ts";
import type { ModelMessage } from "../../../contracts/model-port.ts";
import type { Prompt } from "../generation.ts";
import { samplingOf, serviceOf } from "../translation/sampling.ts";
import type { Warnings } from "../warnings.ts";
import { toModelMessages } from "./items.ts";
import { type ToolOrigin, toolsOf } from "./tools.ts";

const logprobsField = "message.output_text.logprobs";
export const sealedReasoningField = "reasoning.encrypted_content";

/** `items` is the whole conversation, stored part included. */
export function toPrompt(
  body: ResponsePrompt,
  items: InputItem[],
  warnings: Warnings,
): { prompt: Prompt; origins: ToolOrigin[] } {
  const { instructions, reasoning, text } = body;
  if (items.length === 0 && !instructions) throw invalidField("input", "This field is required.");
  if (body.truncation === "auto")
    warnings.add("truncation: A prompt is never cut, and one that is too long is refused");
  if (reasoning?.summary === "concise")
    warnings.add("reasoning.summary: All the reasoning that the model shows is given");
  const opening: ModelMessage[] = instructions ? [{ role: "system", text: instructions }] : [];
  const { origins, ...tools } = toolsOf(body, items, warnings);
  const format = text?.format;
  const prompt: Prompt = {
    messages: [...opening, ...toModelMessages(items, warnings)],
    ...tools,
    parallel_tool_calls: body.parallel_tool_calls,
    response_format:
      format?.type === "json_schema"
        ? { name: format.name, schema: format.schema, strict: format.strict }
        : format?.type === "json_object"
          ? {}
          : undefined,
    reasoning: reasoning?.effort || reasoning?.summary ? { effort: reasoning.effort } : undefined,
    template_options: body.chat_template_kwargs,
  };
  return { prompt, origins };
}

export function settingsOf(body: ResponseRequest, warnings: Warnings): Omit<Prompt, "messages"> {
  const { include = [], top_logprobs } = body;
  for (const field of include) {
    if (field !== logprobsField && field !== sealedReasoningField)
      warnings.add(`include: ${field} is not supported and was ignored`);
  }
  return {
    max_tokens: body.max_output_tokens,
    logprobs: include.includes(logprobsField) || top_logprobs ? (top_logprobs ?? 0) : undefined,
    ...samplingOf(body),
    ...serviceOf(body, warnings),
  };
}
