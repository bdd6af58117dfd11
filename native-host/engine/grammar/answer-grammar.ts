/** One grammar for a whole answer: its reasoning, its text or JSON, and its calls. */
import type { ModelRequest, ToolSpec } from "../../../contracts/model-port.ts";
import type { Opening } from "../answer/reasoning.ts";
import { type ReasoningTags, thinkTags } from "../answer/reasoning-tags.ts";
import { refuse } from "../check-request.ts";
import { compileSchema } from "../schema/compile-schema.ts";
import { json } from "../schema/notation.ts";
import { readSchema, type SchemaDocument } from "../schema/read-schema.ts";
import type { CallSyntax } from "../tool-calls/syntax.ts";
import { TriggerScanner } from "../tool-calls/trigger-scanner.ts";
import { triggersOf } from "../tool-calls/triggers.ts";
import { freeText } from "./free-text.ts";
import { Grammar, literal, type Sequence } from "./grammar.ts";

/** A small model that must call a tool may go on calling it. */
const mostCalls = 32;

export type AnswerShape = Pick<ModelRequest, "tool_choice" | "parallel_tool_calls" | "response_format"> & {
  tools: ToolSpec[];
  opening: Opening;
};
export type Family = { syntax: CallSyntax; reasoningTags: ReasoningTags | undefined };

export type HeldSchema = { document: SchemaDocument; rule: number; loosened: Set<string> };
export type AnswerGrammar = { gbnf: string; tools: Map<string, HeldSchema>; format: HeldSchema | undefined };

export function answerGrammar(shape: AnswerShape, { syntax, reasoningTags }: Family): AnswerGrammar {
  const { tool_choice, response_format, opening } = shape;
  const grammar = new Grammar();
  const tools = new Map<string, HeldSchema>();
  for (const [index, { name, parameters }] of shape.tools.entries()) {
    if (typeof tool_choice === "object" && tool_choice.name !== name) continue;
    const document = readSchema(parameters, `tools[${index}].parameters`);
    tools.set(name, { document, ...compileSchema(grammar, document, syntax.arguments.notation, true) });
  }
  const document =
    response_format && readSchema(response_format.schema ?? { type: "object" }, "response_format.schema");
  const format = document && { document, ...compileSchema(grammar, document, json) };

  const single = shape.parallel_tool_calls === false || typeof tool_choice === "object";
  const { opened, afterArguments } = callRules(grammar, syntax, tools, single ? 1 : mostCalls);
  const calls = grammar.rule(syntax.openings.map((one) => ["ws", literal(one.trigger), opened(one)]));
  const forced = tool_choice === "required" || typeof tool_choice === "object";
  const frames = opening === "text" ? undefined : syntax.frames;
  const { scanner, byText } = triggersOf(syntax, shape.tools);

  const answer = (notBeginning?: string): Sequence[] => {
    if (forced) return [[calls]];
    if (format) return [[frames ? literal(frames.openers[0]) : '" "?', format.rule], [calls]];
    const after = (held: string): Sequence | "text" | undefined => {
      const trigger = byText.get(held);
      if (trigger?.kind === "opening") return [opened(trigger.opening)];
      if (trigger?.kind !== "untagged") return trigger && "text";
      return ['" "?', tools.get(trigger.name)?.rule ?? grammar.rule([]), afterArguments];
    };
    const text = freeText(grammar, { scanner, after, mayEnd: true, notBeginning });
    return frames ? [...frames.openers.map((opener) => [literal(opener), text]), [calls]] : [[text]];
  };

  const tags = reasoningTags ?? thinkTags;
  const reasoning = (): number => {
    const rest = ["ws", grammar.rule(answer())];
    const after = (held: string) => (held === tags.close ? rest : undefined);
    return freeText(grammar, { scanner: new TriggerScanner([], [tags.close]), after, mayEnd: false });
  };
  const mayReason = opening === "undecided" && (reasoningTags !== undefined || !(forced || format));
  const afterOpening = (): Sequence[] =>
    mayReason ? [["ws", literal(tags.open), reasoning()], ...answer(tags.open)] : answer();
  const root = grammar.rule(opening === "reasoning" ? [[reasoning()]] : afterOpening());

  const satisfiable = grammar.satisfiable();
  for (const held of [...tools.values(), ...(format ? [format] : [])]) {
    if (satisfiable.has(held.rule)) continue;
    refuse(
      held.document.param,
      "No value fits this schema. Look for an empty enum, crossed bounds or endless nesting.",
    );
  }
  return { gbnf: grammar.toGbnf(root), tools, format };
}

function callRules(grammar: Grammar, syntax: CallSyntax, tools: Map<string, HeldSchema>, most: number) {
  const named = (afterName: string): number =>
    grammar.named(`call ${afterName}`, () => {
      const joint = grammar.rule([[afterName]]);
      return [[grammar.choice([...tools].map(([name, { rule }]) => [name, joint, rule]))]];
    });
  const [end, next] = [grammar.rule([[syntax.gbnfEnd]]), grammar.rule(syntax.gbnfNext ? [[syntax.gbnfNext]] : [])];
  const afterArguments = grammar.machine(1, (count, go) => [
    [end],
    ...(count < most ? [[next, named(syntax.openings[0].gbnfAfterName), go(count + 1)]] : []),
  ]);
  const opened = ({ gbnfBeforeName, gbnfAfterName }: CallSyntax["openings"][number]): number =>
    grammar.rule([[gbnfBeforeName, named(gbnfAfterName), afterArguments]]);
  return { opened, afterArguments };
}
