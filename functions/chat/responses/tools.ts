/** The port has only flat function tools. A namespace becomes part of a name, and free text becomes one parameter. */
import type { InputItem } from "../../../contracts/chat/response-items.ts";
import { type Callable, isClientTool } from "../../../contracts/chat/response-tools.ts";
import type { ResponsePrompt } from "../../../contracts/chat/responses.ts";
import { invalidField } from "../../../contracts/errors.ts";
import type { ToolSpec } from "../../../contracts/model-port.ts";
import { allowOnly, skipHostedTools, type ToolFields, toToolSpec } from "../translation/tools.ts";
import type { Warnings } from "../warnings.ts";

/** How the client knows the tool that the model knows as `flat`. */
export interface ToolOrigin {
  flat: string;
  name: string;
  namespace?: string;
  custom: boolean;
}

// The longest name that every provider takes.
const longestName = 64;

export function flatName({ name, namespace }: { name: string; namespace?: string }): string {
  // A tool in no namespace is in this one.
  if (!namespace || namespace === "functions") return name;
  const joined = namespace.endsWith("__") ? namespace + name : `${namespace}__${name}`;
  if (joined.length <= longestName) return joined;
  const checksum = [...joined]
    .reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 36 ** 6, 0)
    .toString(36);
  return `${checksum}_${joined.slice(checksum.length + 1 - longestName)}`;
}

export function toolsOf(
  body: ResponsePrompt,
  items: InputItem[],
  warnings: Warnings,
): ToolFields & { origins: ToolOrigin[] } {
  const { tool_choice: choice } = body;
  // Codex declares its tools in the input, for some models.
  const declared = [
    ...(body.tools ?? []),
    ...items.flatMap((item) => (item.type === "additional_tools" ? item.tools : [])),
  ];
  const byName = new Map<string, { spec: ToolSpec; origin: ToolOrigin }>();
  for (const entry of declared) {
    if (!isClientTool(entry)) continue;
    const group = entry.type === "namespace" ? entry : { name: undefined, description: undefined, tools: [entry] };
    for (const [nth, tool] of group.tools.entries()) {
      const origin = { name: tool.name, namespace: group.name, custom: tool.type === "custom" };
      const spec = toSpec(tool, warnings);
      // A namespace's description can be pages long, so it is given once.
      const description = [nth === 0 && group.description, spec.description].filter(Boolean).join("\n\n");
      const flat = flatName(origin);
      const earlier = byName.get(flat)?.origin;
      if (earlier && earlier.name !== origin.name)
        throw invalidField("tools", `Two tools would be named "${flat}". Rename one.`);
      // The input may declare a tool again, and then the later one stands.
      byName.set(flat, {
        spec: { ...spec, name: flat, description: description || undefined },
        origin: { ...origin, flat },
      });
    }
  }
  const specs = [...byName.values()].map(({ spec }) => spec);
  const origins = [...byName.values()].map(({ origin }) => origin);
  skipHostedTools(
    declared.flatMap((tool) => (isClientTool(tool) ? [] : [tool.type])),
    specs.length,
    warnings,
  );
  if (typeof choice !== "object") return { tools: specs, tool_choice: choice, origins };
  const chosenName = (chosen: { name: string; namespace?: string }): string =>
    chosen.namespace || specs.some(({ name }) => name === chosen.name)
      ? flatName(chosen)
      : (origins.find(({ name }) => name === chosen.name)?.flat ?? chosen.name);
  if (choice.type === "allowed_tools")
    return { ...allowOnly(specs, choice.tools.map(chosenName), choice.mode), origins };
  return { tools: specs, tool_choice: { name: chosenName(choice) }, origins };
}

function toSpec(tool: Callable, warnings: Warnings): ToolSpec {
  if (tool.type === "function") return toToolSpec(tool);
  const { name, description, format } = tool;
  let input: object = { type: "string", description: "The tool's whole input, as plain text" };
  if (format?.type === "grammar" && format.syntax === "regex")
    input = { ...input, pattern: `^(?:${format.definition})$` };
  else if (format?.type === "grammar") {
    input = { ...input, description: `Plain text that follows this Lark grammar:\n${format.definition}` };
    warnings.add(`tools: The Lark grammar of ${name} is shown to the model, but not enforced`);
  }
  const parameters = { type: "object", properties: { input }, required: ["input"], additionalProperties: false };
  return { name, description, parameters };
}
