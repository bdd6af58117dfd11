/** From the model's chunks to output items, and the events that tell of them. */
import type { OutputItem } from "../../../contracts/chat/response-items.ts";
import type { ResponseResource } from "../../../contracts/chat/responses.ts";
import type { AnswerPart, ModelChunk, TokenLogprob } from "../../../contracts/model-port.ts";
import { toBlocks } from "../translation/blocks.ts";
import { seal } from "../translation/sealed-data.ts";
import { parseArguments } from "../translation/tools.ts";
import { finished, itemId } from "./resource.ts";
import type { ToolOrigin } from "./tools.ts";

/** An event before it has its number. */
export type Change = { type: string; [field: string]: unknown };

export interface OutputOptions {
  origins: ToolOrigin[];
  /** Some clients send reasoning back only if it came with `encrypted_content`. */
  sealReasoning: boolean;
}

const outputText = (
  text: string,
  logprobs: TokenLogprob[],
): Extract<OutputItem, { type: "message" }>["content"][number] => ({
  type: "output_text",
  text,
  annotations: [],
  logprobs,
});

/** Yields the events between a response's first and last, and returns the finished response. */
export async function* writeOutput(
  resource: ResponseResource,
  chunks: AsyncIterable<ModelChunk>,
  options: OutputOptions,
): AsyncGenerator<Change, ResponseResource> {
  const output: OutputItem[] = [];
  let logprobs: TokenLogprob[] = [];
  let item: OutputItem | undefined;
  for await (const event of toBlocks(chunks)) {
    if (event.type === "finish") return finished({ ...resource, output }, event);
    const { index: output_index, part } = event;
    item ??= emptyItem(part, (kind) => itemId(kind, resource.id, output_index), options.origins);
    const at = { item_id: item.id, output_index };
    if (event.type === "open") {
      yield { type: "response.output_item.added", output_index, item };
      for (const change of opening(item)) yield { ...change, ...at };
    } else if (event.type === "delta") {
      logprobs.push(...event.logprobs);
      for (const change of growing(item, event.text, event.logprobs)) yield { ...change, ...at };
    } else {
      const whole = {
        ...filled(item, part, logprobs, options),
        status: event.cutOff ? "incomplete" : "completed",
      } as const;
      for (const change of closing(whole)) yield { ...change, ...at };
      yield { type: "response.output_item.done", output_index, item: whole };
      output.push(whole);
      [item, logprobs] = [undefined, []];
    }
  }
  throw new Error("The model's answer had no finish.");
}

function emptyItem(part: AnswerPart, idOf: (kind: string) => string, origins: ToolOrigin[]): OutputItem {
  const status = "in_progress";
  if (part.type === "text") return { id: idOf("msg"), type: "message", status, role: "assistant", content: [] };
  if (part.type === "reasoning") return { id: idOf("rs"), type: "reasoning", status, summary: [] };
  const { name = part.name, namespace, custom } = origins.find(({ flat }) => flat === part.name) ?? {};
  const call = { status, call_id: part.id, name, namespace } as const;
  return custom
    ? { id: idOf("ctc"), type: "custom_tool_call", ...call, input: "" }
    : { id: idOf("fc"), type: "function_call", ...call, arguments: "" };
}

function filled(
  item: OutputItem,
  part: AnswerPart,
  logprobs: TokenLogprob[],
  { sealReasoning }: OutputOptions,
): OutputItem {
  const text = part.type === "tool_call" ? part.arguments : part.text;
  switch (item.type) {
    case "message":
      return { ...item, content: [outputText(text, logprobs)] };
    case "function_call":
      return { ...item, arguments: text };
    case "custom_tool_call": {
      const input = parseArguments(text)?.input;
      return { ...item, input: typeof input === "string" ? input : text };
    }
    case "reasoning": {
      const data = part.type === "reasoning" ? part.provider_data : undefined;
      return {
        ...item,
        summary: [{ type: "summary_text", text }],
        encrypted_content: data || sealReasoning ? seal(data) : undefined,
      };
    }
  }
}

// Reasoning goes out as a summary, the one form whose events have the same names in Open Responses and at OpenAI.
function opening({ type }: OutputItem): Change[] {
  if (type === "message") return [{ type: "response.content_part.added", content_index: 0, part: outputText("", []) }];
  if (type !== "reasoning") return [];
  return [
    { type: "response.reasoning_summary_part.added", summary_index: 0, part: { type: "summary_text", text: "" } },
  ];
}

function growing({ type }: OutputItem, delta: string, logprobs: TokenLogprob[]): Change[] {
  if (type === "message") return [{ type: "response.output_text.delta", content_index: 0, delta, logprobs }];
  if (type === "reasoning") return [{ type: "response.reasoning_summary_text.delta", summary_index: 0, delta }];
  return type === "function_call" ? [{ type: "response.function_call_arguments.delta", delta }] : [];
}

function closing(item: OutputItem): Change[] {
  switch (item.type) {
    case "message":
      return item.content.flatMap((part) => [
        { type: "response.output_text.done", content_index: 0, text: part.text, logprobs: part.logprobs },
        { type: "response.content_part.done", content_index: 0, part },
      ]);
    case "reasoning":
      return item.summary.flatMap((part) => [
        { type: "response.reasoning_summary_text.done", summary_index: 0, text: part.text },
        { type: "response.reasoning_summary_part.done", summary_index: 0, part },
      ]);
    case "function_call":
      return [{ type: "response.function_call_arguments.done", name: item.name, arguments: item.arguments }];
    case "custom_tool_call":
      return [
        { type: "response.custom_tool_call_input.delta", delta: item.input },
        { type: "response.custom_tool_call_input.done", input: item.input },
      ];
  }
}

export function stateChange(response: ResponseResource, name: string = response.status): Change {
  return { type: `response.${name}`, response };
}
