/** The steps of a turn that set it up and call its model. */

import { statementTool } from "../../contracts/goals.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { sandboxIn } from "../../contracts/sandbox-options.ts";
import type { EventBody } from "../../contracts/sessions.ts";
import { Answer, textOf } from "../../core/answer.ts";
import { constrained } from "../../core/calls.ts";
import { cutPoint } from "../../core/compaction.ts";
import type { Loaded } from "../../core/guides.ts";
import { renderNotes, untold } from "../../core/notes.ts";
import { choicesOf } from "../../core/session-status.ts";
import { answerId, assemblePrompt } from "../../core/transcript.ts";
import type { Outlook } from "../../platform/objects.ts";
import { toolsFor } from "../../platform/reach.ts";
import { headFor, resolveChoices, setUpTurn } from "../../platform/turn-setup.ts";
import { compact } from "./compact.ts";
import { DeltaBatch } from "./delta-batch.ts";
import { generateWithMedia, mediaFor } from "./media.ts";
import { recall } from "./recall.ts";
import { slashGuide } from "./slash.ts";
import type { StepContext } from "./step-context.ts";

// A model that holds less refuses the prompt, and the turn then learns better.
const assumedWindow = 128_000;

/** Fixes what this turn runs with. The prompt starts anew only if its head has changed. */
export async function prepare(context: StepContext): Promise<void> {
  const { log, platform, features } = context;
  const choices = choicesOf(log.chat);
  const turn = await setUpTurn(platform, features, choices, log.chat.toolless);
  const window = (await turn.model.window()) ?? assumedWindow;
  const events = await recall(context, turn.model.local, window);
  const guide = await slashGuide(context, turn.kit, window);
  const { chat } = log;
  const head = headFor(chat.head, turn.head);
  // What a new head says of a note need not be said again.
  const told =
    head === chat.head
      ? chat.told
      : Object.fromEntries(Object.entries(chat.told).filter(([name]) => !head.notes?.[name]));
  if (head !== chat.head) events.push({ type: "prompt.started", head, notes: told });
  const notes = untold({ head, told }, { ...turn.head.notes, ...turn.reminders });
  events.push(...annotation(log, notes, guide));
  const { approval, mode } = choices;
  const fixed = { working_folder: turn.workingFolder, approval, mode, generation: turn.generation, window };
  log.append([...events, { type: "turn.prepared", ...fixed }]);
}

/** Notes go with a message that has no answer yet. One that is retried or resumed gains them, unless only time has passed. */
function annotation({ chat, views }: StepContext["log"], notes: Record<string, string>, guide?: Loaded): EventBody[] {
  const context = [guide?.text, renderNotes(notes)].filter(Boolean).join("\n\n");
  if (!context || !chat.asked) return [];
  if (!chat.asked.sent)
    return [{ type: "message.annotated", message_id: chat.asked.id, context, notes, loaded: guide?.tools }];
  const last = views.history(chat.compaction?.through).at(-1);
  if (last?.role !== "user" || Object.keys(notes).every((name) => name === "time")) return [];
  const both = [last.context, context].filter(Boolean).join("\n");
  return [{ type: "message.annotated", message_id: last.id, context: both, notes }];
}

export async function outlook({ log, platform, features }: Omit<StepContext, "signal">): Promise<Outlook> {
  const { backend, mode } = log.chat.options;
  if (backend)
    return {
      folder: (await resolveChoices(platform, features, choicesOf(log.chat))).workingFolder,
      window: assumedWindow,
      mode,
    };
  const { model, workingFolder } = await setUpTurn(platform, features, choicesOf(log.chat), log.chat.toolless);
  return { folder: workingFolder, window: (await model.window()) ?? assumedWindow, mode };
}

/** It leaves out a step that still has open calls, which no provider would take. */
export async function nextPrompt({ log, platform, features }: Omit<StepContext, "signal">): Promise<ModelRequest> {
  const { head, model } = await setUpTurn(platform, features, choicesOf(log.chat), log.chat.toolless);
  const { chat } = log;
  const all = log.views.history(chat.compaction?.through);
  const openStep = chat.turn?.effects[0] && !chat.turn.effects[0].check;
  const lastAnswer = all.findLastIndex(({ role }) => role === "assistant");
  const history = openStep && lastAnswer >= 0 ? all.slice(0, lastAnswer) : all;
  return assemblePrompt(
    { ...chat, head: headFor(chat.head, head) },
    history,
    await mediaFor(platform, model, chat.id, history),
  );
}

/** Pauses the turn if a feature says so. A call that has started is seen to its end, but a check in words begins anew. */
export async function held({ log, platform, features, signal }: StepContext): Promise<boolean> {
  const first = log.chat.turn?.effects[0];
  if (first?.starts && first.call.name !== statementTool) return false;
  const reasons = await Promise.all(features.map((feature) => feature.holdTurn?.(platform, log.chat)));
  signal.throwIfAborted();
  const reason = reasons.find(Boolean);
  if (reason) log.append([{ type: "turn.paused", reason, held: true }]);
  return reason !== undefined;
}

export async function callModel(context: StepContext): Promise<void> {
  const { log, platform, features, signal } = context;
  let history = log.views.history(log.chat.compaction?.through);
  const cut = cutPoint(log.chat.context, history);
  if (cut > 0) {
    await compact(context, history, cut);
    history = history.slice(cut);
  }
  const { chat } = log;
  const { head, turn } = chat;
  if (!head) throw new Error("The turn was not prepared.");
  const model = await platform.models.find(head.model, {
    session_id: chat.id,
    agent_id: chat.agentId,
    purpose: "turn",
  });
  const { effort, ...sampling } = turn?.setup?.generation ?? {};
  const sandboxOf = sandboxIn(turn?.setup?.workingFolder ?? null)?.agent ?? null;
  const request: ModelRequest = {
    ...assemblePrompt({ ...chat, head }, history, await mediaFor(platform, model, chat.id, history)),
    ...sampling,
    reasoning: effort && { effort },
    held_to: model.local
      ? constrained(await toolsFor(platform, features, chat.loaded, sandboxOf), chat.loaded)
      : undefined,
  };
  signal.throwIfAborted();
  // One that came while a summary was written found no answer to cut short.
  if (log.chat.queue.some(({ steer }) => steer)) return;
  await storeAnswer(context, model.id, generateWithMedia(model, request, signal));
}

export async function storeAnswer(
  { log }: StepContext,
  model: string,
  chunks: AsyncIterable<ModelChunk>,
): Promise<void> {
  const attempt = log.chat.attempts + 1;
  log.append([{ type: "answer.started", attempt }]);

  const answer = new Answer();
  const deltas = new DeltaBatch((delta) => log.append([{ type: "answer.delta", attempt, ...delta }]));
  // Each chunk's time counts as reasoning if the one before it was.
  const reasoning = { ms: 0, since: 0 };
  try {
    for await (const chunk of chunks) {
      answer.add(chunk);
      if (reasoning.since) reasoning.ms += Date.now() - reasoning.since;
      reasoning.since = chunk.type === "reasoning" ? Date.now() : 0;
      if (chunk.type === "text" || chunk.type === "reasoning") deltas.add(chunk.type, chunk.text);
    }
  } finally {
    deltas.close();
  }
  const { parts, finish } = answer;
  const message = { id: answerId(attempt), at: new Date().toISOString(), model, text: textOf(parts), parts };
  log.append([
    {
      type: "answer.finished",
      attempt,
      message: {
        ...message,
        role: "assistant",
        finish_reason: finish.reason,
        usage: finish.usage,
        reasoning_ms: textOf(parts, "reasoning") ? reasoning.ms : undefined,
      },
    },
  ]);
}
