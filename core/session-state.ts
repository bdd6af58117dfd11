/** What a session's log adds up to, short of its messages. Only `reduce` changes it. */
import type { ErrorDetail } from "../contracts/errors.ts";
import type { ToolCallPart } from "../contracts/model-port.ts";
import type { EventBody, PromptHead, SessionOptions, SessionState, SessionSummary } from "../contracts/sessions.ts";
import { toolCallsOf } from "./answer.ts";

export interface Effect {
  /** The same at every attempt to run it. */
  id: string;
  call: ToolCallPart;
  /** How often it has been dispatched. */
  starts: number;
  /** The model ran out of room, so the call may be incomplete. */
  cutOff: boolean;
}

export interface Draft {
  attempt: number;
  text: string;
  reasoning: string;
}

export interface Turn {
  setup: { workingFolder: string | null } | null;
  draft: Draft | null;
  effects: Effect[];
  answered: boolean;
  cancelled: boolean;
  pausedBecause: string | null;
  delay: { error: ErrorDetail; until: string } | null;
  modelCalls: number;
  /** Model calls and tool runs begun since the last one that finished. */
  fruitlessAttempts: number;
  /** Errors since the last model call or tool run that finished. */
  failures: number;
}

export interface Chat {
  id: string;
  agentId: string;
  options: SessionOptions;
  openingLine: string | null;
  createdAt: string;
  updatedAt: string;
  cursor: number;
  attempts: number;
  head: PromptHead | null;
  queue: string[];
  turn: Turn | null;
  error: ErrorDetail | null;
}

const newTurn: Turn = {
  setup: null,
  draft: null,
  effects: [],
  answered: false,
  cancelled: false,
  pausedBecause: null,
  delay: null,
  modelCalls: 0,
  fruitlessAttempts: 0,
  failures: 0,
};

export function reduce(chat: Chat | null, event: EventBody, at: string): Chat {
  if (event.type === "session.created") {
    const { id, agent_id: agentId, options } = event;
    const blank = { openingLine: null, attempts: 0, head: null, queue: [], turn: null, error: null };
    return { id, agentId, options, createdAt: at, updatedAt: at, cursor: 1, ...blank };
  }
  if (!chat) throw new Error(`A log cannot begin with ${event.type}.`);
  const turn = chat.turn && { ...chat.turn, ...turnChange(chat, chat.turn, event) };
  return { ...chat, turn, ...chatChange(chat, event), cursor: chat.cursor + 1, updatedAt: at };
}

function chatChange(chat: Chat, event: EventBody): Partial<Chat> {
  switch (event.type) {
    case "session.changed":
      return { options: event.options };
    case "message.queued":
      return {
        queue: [...chat.queue, event.message.id],
        openingLine: chat.openingLine ?? firstLine(event.message.text),
      };
    case "turn.started":
      return { queue: chat.queue.filter((id) => id !== event.message_id), turn: newTurn, error: null };
    case "turn.resumed":
      return {
        turn: { ...newTurn, effects: chat.turn?.effects ?? [], answered: chat.turn?.answered ?? false },
        error: null,
      };
    case "prompt.started":
      return { head: event.head };
    case "answer.started":
      return { attempts: event.attempt };
    case "turn.finished":
      return { turn: null, error: event.error ?? null };
    default:
      return {};
  }
}

function turnChange(chat: Chat, turn: Turn, event: EventBody): Partial<Turn> {
  const progress = { fruitlessAttempts: 0, failures: 0 };
  switch (event.type) {
    case "turn.prepared":
      return { setup: { workingFolder: event.working_folder }, delay: null };
    case "answer.started":
      return {
        draft: { attempt: event.attempt, text: "", reasoning: "" },
        delay: null,
        fruitlessAttempts: turn.fruitlessAttempts + 1,
      };
    case "answer.delta": {
      const { draft } = turn;
      return {
        draft: draft && { ...draft, text: draft.text + event.text, reasoning: draft.reasoning + event.reasoning },
      };
    }
    case "answer.discarded":
      return { draft: null };
    case "answer.finished": {
      const cutOff = event.message.finish_reason === "length";
      const effects = toolCallsOf(event.message.parts).map((call, index) => ({
        id: `${chat.id}/${event.attempt}/${index}`,
        call,
        starts: 0,
        cutOff,
      }));
      return { ...progress, draft: null, effects, answered: effects.length === 0, modelCalls: turn.modelCalls + 1 };
    }
    // Effects run in order, so these two are always about the first.
    case "tool.started":
      return {
        effects: turn.effects.map((effect, index) => (index === 0 ? { ...effect, starts: effect.starts + 1 } : effect)),
        fruitlessAttempts: turn.fruitlessAttempts + 1,
      };
    case "tool.finished":
      return { ...progress, effects: turn.effects.slice(1) };
    case "turn.delayed":
      return { delay: { error: event.error, until: event.until }, failures: turn.failures + 1 };
    case "turn.paused":
      return { pausedBecause: event.reason };
    case "turn.cancelled":
      return { cancelled: true, pausedBecause: null };
    default:
      return {};
  }
}

function firstLine(text: string): string {
  const [line = ""] = text.trim().split("\n", 1);
  const characters = [...line.slice(0, 200).trim()];
  return characters.length > 80 ? `${characters.slice(0, 79).join("")}…` : characters.join("");
}

export function stateOf({ turn, queue }: Chat): SessionState {
  if (turn?.pausedBecause) return "waiting";
  return turn || queue.length > 0 ? "running" : "idle";
}

export function summaryOf(chat: Chat): SessionSummary {
  return {
    id: chat.id,
    agent_id: chat.agentId,
    title: chat.options.title ?? chat.openingLine,
    state: stateOf(chat),
    created_at: chat.createdAt,
    updated_at: chat.updatedAt,
  };
}
