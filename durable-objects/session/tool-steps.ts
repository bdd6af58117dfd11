/** The steps of a turn that run its tools. */
import type { EventBody } from "../../contracts/sessions.ts";
import type { ToolOutcome } from "../../contracts/tools.ts";
import { unwrap } from "../../core/calls.ts";
import { circleWarning, deservesWarning } from "../../core/circles.ts";
import { dispatch, nextWave, outputLimit, type Pipeline, type Run, shownPart, stop } from "../../core/pipeline.ts";
import { barrier, noRights, type Rights } from "../../core/policy.ts";
import { choicesOf } from "../../core/session-status.ts";
import type { ToolResult } from "../../core/tool.ts";
import { failed, lastWord, toolResult } from "../../core/transcript.ts";
import type { Effect } from "../../core/turn-state.ts";
import { backendOf } from "../../platform/backends.ts";
import type { ToolContext } from "../../platform/feature.ts";
import { reachOf, toolsFor } from "../../platform/reach.ts";
import { rightsOf } from "../../platform/turn-setup.ts";
import { DeltaBatch } from "./delta-batch.ts";
import type { StepContext } from "./step-context.ts";

// A tool that fills its limit may add a line to say so.
const noteLength = 400;

type Reporter = (effect: Effect, text: string) => void;

async function pipelineOf(
  { log, platform, features, signal }: StepContext,
  rights: Rights,
  report: Reporter,
): Promise<Pipeline<ToolContext>> {
  const { chat } = log;
  const { workingFolder, approval = "ask", mode = "plan", backend } = chat.turn?.setup ?? {};
  const called = (chat.turn?.effects ?? []).map(({ call }) => unwrap(call).name);
  const its = backend ? backendOf(features, backend).tools : [];
  const others = called.filter((name) => !its.some((tool) => tool.name === name));
  const tools = [...its, ...(await toolsFor(platform, features, others, rights.sandboxOf))];
  const hasFolder = Boolean(workingFolder);
  const allowed = tools.filter((tool) => !tool.origin && !barrier(tool, rights, hasFolder));
  return {
    chatId: chat.id,
    tools,
    hasFolder,
    policy: { ...rights, approval, mode, unknown: chat.unknown },
    contextOf: (effect) => ({
      platform,
      chat,
      turnId: chat.turn?.id ?? "",
      workingFolder: workingFolder ?? "",
      effectId: effect.id,
      rights,
      tools: allowed,
      reach: () => reachOf(platform, features, rights, hasFolder),
      repeated: effect.starts > 0,
      outputLimit: outputLimit(chat.context.window ?? Number.POSITIVE_INFINITY, effect),
      report: (text) => report(effect, text),
      reported: effect.output?.length ?? 0,
      signal,
    }),
  };
}

export async function runTools(step: StepContext): Promise<void> {
  const { log, platform, features, storage } = step;
  const ended = new AbortController();
  const context = { ...step, signal: AbortSignal.any([step.signal, ended.signal]) };
  const outputs = new Map<string, DeltaBatch>();
  const rights = await rightsOf(platform, features, choicesOf(log.chat));
  const pipeline = await pipelineOf(context, rights, ({ id }, text) => outputs.get(id)?.add("text", text));
  const closeOutput = (id: string): void => {
    outputs.get(id)?.close();
    outputs.delete(id);
  };

  const [first, ...later] = log.chat.turn?.effects ?? [];
  if (!first) return;
  const wave = await nextWave(first, later, pipeline);
  if (wave.kind === "settle") return finish(context, wave.result);
  context.signal.throwIfAborted();
  if (wave.kind === "ask")
    return log.append([{ type: "approval.requested", effect_id: first.id, approval: wave.approval }]);

  log.append(wave.runs.map(({ started }) => started));
  await storage.sync();
  const start = (run: Run<ToolContext>): Promise<ToolResult> => {
    const { id } = run.effect;
    outputs.set(id, new DeltaBatch(({ text }) => log.append([{ type: "tool.output", effect_id: id, text }])));
    const result = dispatch(run, pipeline);
    // Only the first failure is awaited.
    result.catch(() => {});
    return result;
  };
  try {
    for (const [{ effect }, running] of wave.runs.map((run) => [run, start(run)] as const)) {
      const result = await running;
      closeOutput(effect.id);
      const effects = log.chat.turn?.effects ?? [];
      if ("awaits" in result) {
        const report = { session_id: result.awaits, cursor: 0, approvals: [], paused: null, result: null };
        const known = effects.find(({ id }) => id === effect.id)?.child;
        if (!known) log.append([{ type: "tool.reported", effect_id: effect.id, report }]);
      } else if (effects[0]?.id === effect.id) {
        // A result behind a subagent's cannot be stored yet. Its call may run beside others, so it is safe to run again.
        await finish(context, result);
      }
    }
  } finally {
    for (const id of outputs.keys()) closeOutput(id);
    ended.abort();
  }
}

export async function stopTool(context: StepContext, effect: Effect): Promise<void> {
  await finish(context, await stop(effect, await pipelineOf(context, noRights, () => {})));
}

/** Stores the result of the first effect. */
export async function finish(
  { log, platform }: StepContext,
  result: Exclude<ToolResult, { awaits: string }>,
): Promise<void> {
  const { chat } = log;
  const [effect, ...later] = chat.turn?.effects ?? [];
  if (!chat.turn || !effect) return;
  const { reply, outcome = "succeeded", ...rest } = result;
  const shown: ToolOutcome = { outcome, ...rest };
  const limit = outputLimit(chat.context.window ?? Number.POSITIVE_INFINITY, effect);
  if (shown.text.length > limit + noteLength) {
    shown.output_id ??= (await platform.host.blobs.put({ chat: chat.id, text: shown.text })).id;
    shown.text = shownPart(shown.text, limit, shown.output_id);
  }
  if (!later[0] && deservesWarning(chat.turn.circling, effect.call, shown.text)) shown.text += circleWarning;
  const now = Date.now();
  const ending: EventBody[] =
    reply === undefined
      ? []
      : [
          ...later.map((skipped) => toolResult(skipped, failed("Not run: the turn ended first."), now)),
          lastWord(effect.id, chat.head?.model ?? "", reply, now),
        ];
  log.append([toolResult(effect, shown, now), ...ending]);
}
