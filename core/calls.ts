import { wrapperName } from "../contracts/calls.ts";
import type { ModelRequest } from "../contracts/model-port.ts";
import { specOf, type Tool } from "./tool.ts";

export { unwrap, wrapperName } from "../contracts/calls.ts";

/** A schema's references start at its root, which is about to be another. */
function movedTo(place: string, schema: object): object {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "$ref" && typeof value === "string" ? value.replace(/^#(?=\/|$)/, place) : value,
  );
}

/** Holds a local model's call of the wrapper to the schema of a loaded tool. The prompt stays as it was. */
export function constrained(tools: Tool<never>[], loaded: string[]): ModelRequest["held_to"] {
  const anyOf = tools
    .filter(({ name }) => loaded.includes(name))
    .map((tool, at) => ({
      type: "object",
      properties: {
        name: { const: tool.name },
        arguments: movedTo(`#/anyOf/${at}/properties/arguments`, specOf(tool).parameters),
      },
      required: ["name", "arguments"],
    }));
  return anyOf[0] && { [wrapperName]: { anyOf } };
}

/** An MCP server's tool is shown to the owner, and so asked for, without the prefix that it has for a model. */
export function fullNameHint(name: string, tools: { name: string }[]): string | undefined {
  const full = tools.map((tool) => tool.name).filter((other) => other.endsWith(`__${name}`));
  return full[0] && `Its full name is ${full.join(" or ")}. Load that with capabilities_load.`;
}
