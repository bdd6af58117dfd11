import type { FunctionTool } from "../../../contracts/chat/openai.ts";
import { invalidField, RoostError } from "../../../contracts/errors.ts";
import {
  type FinishReason,
  jsonObject,
  type ModelRequest,
  type ToolCallPart,
  type ToolSpec,
} from "../../../contracts/model-port.ts";
import type { Warnings } from "../warnings.ts";

export type ToolFields = Pick<ModelRequest, "tools" | "tool_choice">;

export function toToolSpec({ name, description, parameters, strict }: FunctionTool): ToolSpec {
  return { name, description, parameters: parameters ?? { type: "object", properties: {} }, strict };
}

export function checkTools({ tools = [], tool_choice: choice }: ToolFields): void {
  const names = new Set<string>();
  for (const { name } of tools) {
    if (names.has(name)) throw invalidField("tools", `Two tools are named "${name}". Give each its own name.`);
    names.add(name);
  }
  if (choice === "required" && tools.length === 0)
    throw invalidField("tool_choice", "There is no tool to call. Add one to tools.");
  if (typeof choice === "object" && !names.has(choice.name)) throw undeclared(choice.name);
}

/** The model is shown only the allowed tools, which every model can honour. */
export function allowOnly(tools: ToolSpec[], names: string[], mode: "auto" | "none" | "required"): ToolFields {
  const missing = names.find((name) => !tools.some((tool) => tool.name === name));
  if (missing !== undefined) throw undeclared(missing);
  return { tools: tools.filter(({ name }) => names.includes(name)), tool_choice: mode };
}

function undeclared(name: string): RoostError {
  return invalidField("tool_choice", `No tool is named "${name}". Add it to tools.`);
}

/** Coding agents always list their vendor's own tools. A request with no other kind depends on them, and is refused. */
export function skipHostedTools(types: string[], others: number, warnings: Warnings): void {
  if (types.length > 0 && others === 0) {
    throw invalidField(
      "tools",
      `${types.join(", ")} is one of its vendor's own tools. Declare a function of your own instead.`,
    );
  }
  for (const type of types) warnings.add(`tools: ${type} is one of its vendor's own tools and was skipped`);
}

export function parseArguments(text: string): Record<string, unknown> | undefined {
  try {
    return jsonObject.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** For a dialect that sends arguments as an object. Undefined if the call was cut off. */
export function argumentsObject(call: ToolCallPart, reason: FinishReason): Record<string, unknown> | undefined {
  const parsed = parseArguments(call.arguments);
  if (parsed || reason !== "tool_calls") return parsed;
  throw new RoostError(
    "provider_error",
    `The model called ${call.name} with arguments that are not a JSON object. Try again.`,
  );
}
