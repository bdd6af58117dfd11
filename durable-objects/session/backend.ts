/** The steps of a turn whose chat has a back end, which keeps its own prompt and needs no compaction. */
import type { EventBody } from "../../contracts/sessions.ts";
import { choicesOf } from "../../core/session-status.ts";
import { backendOf } from "../../platform/backends.ts";
import { headFor, resolveChoices } from "../../platform/turn-setup.ts";
import type { StepContext } from "./step-context.ts";
import { storeAnswer } from "./steps.ts";

/** False for a chat that has none. */
export async function prepareBackend({ log, platform, features }: StepContext): Promise<boolean> {
  const choices = choicesOf(log.chat);
  const { backend, approval, mode } = choices;
  if (!backend) return false;
  const setup = await resolveChoices(platform, features, choices);
  const model = await backendOf(features, backend).setUp(platform, backend, setup, setup.rights);
  const head = headFor(log.chat.head, { model, system: setup.system, tools: [] });
  const started: EventBody[] = head === log.chat.head ? [] : [{ type: "prompt.started", head }];
  log.append([...started, { type: "turn.prepared", working_folder: setup.workingFolder, approval, mode, backend }]);
  return true;
}

/** False for a turn that has none. */
export async function callBackend(context: StepContext): Promise<boolean> {
  const { log, platform, features, signal } = context;
  const { chat } = log;
  const backend = chat.turn?.setup?.backend;
  if (!backend) return false;
  await storeAnswer(
    context,
    backend,
    backendOf(features, backend).answer(platform, { chat, history: log.views.history(), signal }),
  );
  return true;
}
