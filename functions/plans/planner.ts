/** The one call that turns a goal into a plan. It is given no tools, so a dry run can change nothing. */
import { z } from "zod";
import { toRoostError } from "../../contracts/errors.ts";
import type { ModelMessage } from "../../contracts/model-port.ts";
import { defaultOptions, type PromptHead } from "../../contracts/sessions.ts";
import { collectAnswer, textOf } from "../../core/answer.ts";
import { clip } from "../../core/compaction.ts";
import { answerSchema } from "../../core/json-answer.ts";
import { mayPass } from "../../core/next-step.ts";
import { firstLine } from "../../core/session-state.ts";
import type { JobRun } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import type { Model } from "../../platform/models.ts";
import { setUpTurn } from "../../platform/turn-setup.ts";
import { callsOf, shortOf, withCalls } from "./budget.ts";
import type { PlanRow } from "./columns.ts";
import type { Holder } from "./hold.ts";

const mostAnswers = 2;
/** Of the job, which a kill or an error that may pass has run again. */
const mostAttempts = 10;
const longestCallMs = 10 * 60_000;
const localLimits = { parts: 5, title: 60, text: 300, tokens: 1200 };

/** A step of a task, or a task of a team. */
type Part = Record<"title" | "instructions" | "criteria", string>;

export interface Planner<Row, Plan extends object> extends Omit<Holder<Row>, "mayRun"> {
  /** What the parts are called, in the answer and to the owner. */
  parts: string;
  /** What a part has beside its title, instructions and criteria. */
  fields?: z.ZodRawShape;
  instructions: string;
  example: { asked: string; answer: object };
  find(platform: Platform, id: string): Promise<Row | undefined>;
  brief(platform: Platform, row: Row, head: PromptHead): Promise<string>;
  /** The plan, or what is wrong with it. */
  read(text: string): Plan | string;
  planned(row: Row, plan: Plan): Row;
  failed(row: Row, reason: string): Row;
}

const words = z.string().trim().min(1);

/** A part as a model wrote it, cut to the size that is stored. */
export const writtenPart = z.object({
  title: words.overwrite(firstLine),
  instructions: words.overwrite((text) => clip(text, 19_000)),
  criteria: words.overwrite((text) => clip(text, 1900)),
}) satisfies z.ZodType<Part>;

/** Bounds keep a small model from running on, and some providers refuse them. */
function schemaFor(name: string, fields: z.ZodRawShape, bounded: boolean): Record<string, unknown> {
  const text = (most: number): z.ZodString => (bounded ? z.string().min(1).max(most) : z.string());
  const { title, text: long, parts: most } = localLimits;
  const parts = z.array(
    z.strictObject({ title: text(title), instructions: text(long), criteria: text(long), ...fields }),
  );
  return answerSchema(z.strictObject({ [name]: bounded ? parts.min(1).max(most) : parts }));
}

const said = (role: "user" | "assistant", text: string): ModelMessage => ({ role, parts: [{ type: "text", text }] });

async function ask(
  model: Model,
  row: PlanRow,
  { messages, schema }: { messages: ModelMessage[]; schema: Record<string, unknown> },
  signal: AbortSignal,
): Promise<string> {
  const reasoning = { effort: "none" } as const;
  const local = { cache: { key: row.id }, reasoning, temperature: 0, max_tokens: localLimits.tokens };
  const response_format = { name: "plan", schema, strict: true };
  const request = { model: model.id, messages, response_format, priority: "task" as const, ...(model.local && local) };
  const about = { session_id: row.session_id, agent_id: row.agent_id, purpose: "plan" };
  const limited = AbortSignal.any([signal, AbortSignal.timeout(longestCallMs)]);
  return textOf((await collectAnswer(model.generate(request, limited, about))).parts);
}

type Outcome<Row> = (row: Row) => Row;

const unlessStopped =
  <Row extends PlanRow>(outcome: Outcome<Row>): Outcome<Row> =>
  (row) =>
    row.status === "planning" ? outcome(row) : row;

async function makePlan<Row extends PlanRow, Plan extends object>(
  platform: Platform,
  planner: Planner<Row, Plan>,
  first: Row,
  { features, signal }: JobRun,
): Promise<Outcome<Row>> {
  const { agent_id, model: named, working_folder, project_id } = first;
  const choices = { ...defaultOptions, agent_id, model: named, working_folder, project_id, session_id: null };
  const { model, head } = await setUpTurn(platform, features, choices);
  const schema = schemaFor(planner.parts, planner.fields ?? {}, model.local);
  const messages: ModelMessage[] = [
    { role: "system", text: planner.instructions },
    said("user", planner.example.asked),
    said("assistant", JSON.stringify(planner.example.answer)),
    said("user", await planner.brief(platform, first, head)),
  ];
  for (let answers = 1; ; answers++) {
    // The owner may have paused it, or lowered its budget, during the last call.
    const now = await planner.find(platform, first.id);
    if (now?.status !== "planning") return (row) => row;
    const short = shortOf(withCalls(now, await callsOf(platform, planner.chatsOf(now))));
    if (short) return unlessStopped((row) => planner.outOfBudget(row, short));
    const text = await ask(model, first, { messages, schema }, signal);
    const plan = planner.read(text);
    if (typeof plan !== "string") return (row) => planner.planned(row, plan);
    const reason = `${model.id} gave no usable plan. ${plan} Choose a larger model, or write the ${planner.parts} yourself.`;
    if (answers === mostAnswers) return unlessStopped((row) => planner.failed(row, reason));
    messages.push(
      said("assistant", clip(text, 2000) || "{}"),
      said("user", `That plan is refused. ${plan} Try again.`),
    );
  }
}

/** The work of a long job. */
export async function plan<Row extends PlanRow, Plan extends object>(
  platform: Platform,
  planner: Planner<Row, Plan>,
  id: string,
  run: JobRun,
): Promise<void> {
  const found = await planner.find(platform, id);
  if (found?.status !== "planning") return;
  const outcome = await makePlan(platform, planner, found, run).catch((thrown: unknown) => {
    const error = toRoostError(thrown).toJSON();
    const again = error.code === "model_downloading" || (mayPass(error) && run.attempt < mostAttempts);
    if (again || run.signal.aborted) throw thrown;
    return unlessStopped<Row>((row) => planner.failed(row, `It could not be planned. ${error.message}`));
  });
  const calls = await callsOf(platform, planner.chatsOf(found));
  await planner.change(platform, id, (row) => outcome(withCalls(row, calls)));
}
