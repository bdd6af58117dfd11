/** Builds a session's messages, and the prompt that they make. */
import type { ModelMessage, ModelRequest, Priority, ToolCallPart } from "../contracts/model-port.ts";
import type { EventBody, PromptHead, SessionMessage, Source, ToolMessage } from "../contracts/sessions.ts";
import type { Draft } from "./session-state.ts";

export type ToolOutcome = Pick<ToolMessage, "outcome" | "text">;

export const unknownOutcome: ToolOutcome = {
  outcome: "unknown",
  text: "Outcome unknown: the call was interrupted, and may or may not have taken effect. It was not repeated.",
};

export function toolResult(effectId: string, call: ToolCallPart, result: ToolOutcome, now: number): EventBody {
  const at = new Date(now).toISOString();
  return {
    type: "tool.finished",
    message: { id: effectId, at, role: "tool", call_id: call.id, tool: call.name, ...result },
  };
}

export function answerId(attempt: number): string {
  return `answer_${attempt}`;
}

export function partialAnswer({ attempt, text, reasoning }: Draft, model: string, now: number): EventBody {
  if (!text && !reasoning) return { type: "answer.discarded", attempt };
  const parts = [{ type: "reasoning", text: reasoning } as const, { type: "text", text } as const];
  return {
    type: "answer.finished",
    attempt,
    message: {
      id: answerId(attempt),
      at: new Date(now).toISOString(),
      role: "assistant",
      model,
      text,
      parts: parts.filter((part) => part.text),
      finish_reason: "cancelled",
    },
  };
}

const priorityBySource: Record<Source, Priority> = { ui: "person", api: "person", dispatch: "task" };

/** A pure function of stored things, which is why each request begins with the one before. */
export function assemblePrompt(
  chatId: string,
  { model, system, tools }: PromptHead,
  history: SessionMessage[],
): ModelRequest {
  const opening: ModelMessage[] = system ? [{ role: "system", text: system }] : [];
  return {
    model,
    messages: [...opening, ...history.flatMap(toModelMessage)],
    tools: tools.length > 0 ? tools : undefined,
    cache: { key: chatId },
    began_at: history[0]?.at,
    priority: priorityBySource[history.findLast((message) => message.role === "user")?.source ?? "ui"],
  };
}

function toModelMessage(message: SessionMessage): ModelMessage[] {
  const parts = [{ type: "text", text: message.text } as const];
  switch (message.role) {
    case "user":
      return [{ role: "user", parts }];
    case "assistant":
      // Providers refuse an assistant message with nothing in it.
      return message.parts.some(({ type }) => type !== "reasoning")
        ? [{ role: "assistant", parts: message.parts }]
        : [];
    case "tool":
      return [{ role: "tool", call_id: message.call_id, parts, is_error: message.outcome !== "succeeded" }];
  }
}
