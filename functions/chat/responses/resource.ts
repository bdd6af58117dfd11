/** The response object, which repeats its request's settings beside its output. */
import { isClientTool } from "../../../contracts/chat/response-tools.ts";
import type { ResponseRequest, ResponseResource } from "../../../contracts/chat/responses.ts";
import type { RoostError } from "../../../contracts/errors.ts";
import type { FinishChunk } from "../../../contracts/model-port.ts";
import { newId } from "../../../core/ids.ts";
import { openaiError } from "../openai/errors.ts";

const now = (): number => Math.floor(Date.now() / 1000);

/** An item's id holds its response's, so that a reference to it needs no index. */
export function itemId(kind: string, responseId: string, index: number): string {
  return `${kind}_${responseId.slice("resp_".length)}_${index}`;
}

export function responseIdOf(item: string): string {
  return `resp_${item.split("_")[1]}`;
}

export function newResource(body: ResponseRequest, model: string, warnings: string[] | undefined): ResponseResource {
  const { reasoning, background = false } = body;
  const format = body.text?.format ?? { type: "text" };
  return {
    id: newId("resp_"),
    object: "response",
    model,
    created_at: now(),
    completed_at: null,
    status: background ? "queued" : "in_progress",
    incomplete_details: null,
    error: null,
    output: [],
    usage: null,
    previous_response_id: body.previous_response_id ?? null,
    instructions: body.instructions ?? null,
    tools: (body.tools ?? [])
      .filter((tool) => isClientTool(tool))
      .map((tool) =>
        tool.type === "function"
          ? {
              ...tool,
              description: tool.description ?? null,
              parameters: tool.parameters ?? null,
              strict: tool.strict ?? false,
            }
          : tool,
      ),
    tool_choice: body.tool_choice ?? "auto",
    parallel_tool_calls: body.parallel_tool_calls ?? true,
    // Open Responses gives the schema back as null.
    text: {
      format:
        format.type === "json_schema"
          ? {
              type: format.type,
              name: format.name ?? "",
              description: null,
              schema: null,
              strict: format.strict ?? false,
            }
          : format,
    },
    reasoning: { effort: reasoning?.effort ?? null, summary: reasoning?.summary ?? null },
    truncation: "disabled",
    // These must be numbers, so the API's defaults stand for a model's own.
    temperature: body.temperature ?? 1,
    top_p: body.top_p ?? 1,
    presence_penalty: body.presence_penalty ?? 0,
    frequency_penalty: body.frequency_penalty ?? 0,
    top_logprobs: body.top_logprobs ?? 0,
    max_output_tokens: body.max_output_tokens ?? null,
    max_tool_calls: null,
    store: body.store ?? true,
    background,
    service_tier: body.service_tier ?? "default",
    metadata: body.metadata ?? {},
    safety_identifier: null,
    prompt_cache_key: body.prompt_cache_key ?? null,
    warnings,
  };
}

const incompleteReasons: Record<string, string> = { length: "max_output_tokens", content_filter: "content_filter" };

export function finished(resource: ResponseResource, { reason, usage }: FinishChunk): ResponseResource {
  const incomplete = incompleteReasons[reason];
  return {
    ...resource,
    ...(incomplete
      ? { status: "incomplete", incomplete_details: { reason: incomplete } }
      : { status: "completed", completed_at: now() }),
    usage: {
      input_tokens: usage.input_tokens,
      input_tokens_details: { cached_tokens: usage.cached_tokens },
      output_tokens: usage.output_tokens,
      output_tokens_details: { reasoning_tokens: usage.reasoning_tokens ?? 0 },
      total_tokens: usage.input_tokens + usage.output_tokens,
    },
  };
}

export function failed(resource: ResponseResource, failure: RoostError): ResponseResource {
  const { code, message } = openaiError(failure).error;
  return { ...resource, status: "failed", error: { code, message } };
}
