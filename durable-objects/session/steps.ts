/** The steps of a turn that do I/O. */
import type { EventBody } from "../../contracts/sessions.ts";
import { Answer, textOf } from "../../core/answer.ts";
import type { Effect } from "../../core/session-state.ts";
import { runEffect } from "../../core/tool.ts";
import { answerId, assemblePrompt, toolResult } from "../../core/transcript.ts";
import type { Feature } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { setUpTurn } from "../../platform/turn-setup.ts";
import { DeltaBatch } from "./delta-batch.ts";
import type { SessionLog } from "./log.ts";

export interface StepContext {
  log: SessionLog;
  platform: Platform;
  features: Feature[];
  storage: DurableObjectStorage;
  signal: AbortSignal;
}

/** Fixes what this turn runs with. The prompt starts anew only if its head has changed. */
export async function prepare({ log, platform, features }: StepContext): Promise<void> {
  const { agentId, options } = log.chat;
  const { head, workingFolder } = await setUpTurn(platform, features, { ...options, agent_id: agentId });
  const restart: EventBody[] =
    JSON.stringify(head) === JSON.stringify(log.chat.head) ? [] : [{ type: "prompt.started", head }];
  log.append([...restart, { type: "turn.prepared", working_folder: workingFolder }]);
}

export async function callModel({ log, platform, signal }: StepContext): Promise<void> {
  const { id, head, attempts } = log.chat;
  if (!head) throw new Error("The turn was not prepared.");
  const model = await platform.models.find(head.model);
  const attempt = attempts + 1;
  log.append([{ type: "answer.started", attempt }]);

  const answer = new Answer();
  const deltas = new DeltaBatch((delta) => log.append([{ type: "answer.delta", attempt, ...delta }]));
  try {
    for await (const chunk of model.generate(assemblePrompt(id, head, log.messages({ queued: false })), signal)) {
      answer.add(chunk);
      if (chunk.type === "text" || chunk.type === "reasoning") deltas.add(chunk.type, chunk.text);
    }
  } finally {
    deltas.close();
  }
  const { parts, finish } = answer;
  const message = { id: answerId(attempt), at: new Date().toISOString(), model: model.id, text: textOf(parts), parts };
  log.append([
    {
      type: "answer.finished",
      attempt,
      message: { ...message, role: "assistant", finish_reason: finish.reason, usage: finish.usage },
    },
  ]);
}

export async function runTool(
  { log, platform, features, storage, signal }: StepContext,
  effect: Effect,
): Promise<void> {
  const { head, turn } = log.chat;
  const workingFolder = turn?.setup?.workingFolder ?? "";
  const offered = features
    .flatMap((feature) => feature.tools ?? [])
    .filter((tool) => head?.tools.some(({ name }) => name === tool.name));
  const result = await runEffect(effect, offered, { platform, workingFolder, effectId: effect.id, signal }, () => {
    log.append([{ type: "tool.started", call_id: effect.call.id }]);
    return storage.sync();
  });
  log.append([toolResult(effect.id, effect.call, result, Date.now())]);
}
