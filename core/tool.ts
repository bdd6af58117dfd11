/** The one pipeline that every tool call goes through. */
import { z } from "zod";
import { parseInput, RoostError, toRoostError } from "../contracts/errors.ts";
import type { ToolSpec } from "../contracts/model-port.ts";
import type { Effect } from "./session-state.ts";
import { type ToolOutcome, unknownOutcome } from "./transcript.ts";

export interface Tool<Context, Input extends z.ZodType = z.ZodType> {
  name: string;
  description: string;
  input: Input;
  /** After an interruption: `read` runs again, `idempotent` runs again under the same effect id, `once` does not. */
  repeat: "read" | "idempotent" | "once";
  run(input: z.output<Input>, context: Context): Promise<{ text: string }>;
}

export function specOf({ name, description, input }: Tool<never>): ToolSpec {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(input, {
    io: "input",
    // zod bounds every integer by the largest safe one, which only costs the model tokens.
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return { name, description, parameters };
}

/** Runs an effect if it may run. `markStarted` must have stored that fact by the time it resolves. */
export async function runEffect<Context>(
  { call, starts, cutOff }: Effect,
  offered: Tool<Context>[],
  context: Context,
  markStarted: () => Promise<void>,
): Promise<ToolOutcome> {
  const failed = (text: string): ToolOutcome => ({ outcome: "failed", text });
  const tool = offered.find(({ name }) => name === call.name);
  if (starts > 0 && (!tool || tool.repeat === "once")) return unknownOutcome;
  if (cutOff) return failed("Not run: the answer was cut off, so the call may be incomplete.");
  if (!tool) {
    return failed(
      `There is no tool "${call.name}". Tools here: ${offered.map(({ name }) => name).join(", ") || "none"}.`,
    );
  }
  let input: unknown;
  try {
    input = parseInput(tool.input, JSON.parse(call.arguments || "{}"));
  } catch (error) {
    const fault = error instanceof RoostError ? error.message : "They are not valid JSON.";
    return failed(`The arguments of ${tool.name} are wrong. ${fault}`);
  }
  await markStarted();
  try {
    return { outcome: "succeeded", text: (await tool.run(input, context)).text };
  } catch (thrown) {
    const error = toRoostError(thrown);
    // These say nothing of what the tool did. The loop retries or winds down, by the rules above.
    if (error.code === "unavailable" || error.code === "cancelled") throw error;
    return failed(error.message);
  }
}
