/** Rewrites of a conversation for templates that take tools, but not in every form. */
import { jsonObject } from "../../../contracts/model-port.ts";
import type { CallSyntax } from "../tool-calls/syntax.ts";
import type { TemplateMessage, TemplateTool } from "./conversation.ts";

/** Each call gets a turn of its own, followed by its result. */
export function oneCallPerTurn(messages: TemplateMessage[]): TemplateMessage[] {
  const rest = [...messages];
  const turns: TemplateMessage[] = [];
  for (const [at, message] of rest.entries()) {
    if (!message.tool_calls) turns.push(message);
    for (const [index, call] of message.tool_calls?.entries() ?? []) {
      turns.push({ ...(index === 0 ? message : { role: "assistant", content: "" }), tool_calls: [call] });
      let next = at + 1;
      while (rest[next]?.role === "tool" && rest[next]?.tool_call_id !== call.id) next++;
      if (rest[next]?.role === "tool") turns.push(...rest.splice(next, 1));
    }
  }
  return turns;
}

/** What the user says straight after a tool's result goes with that result. */
export function joinUserToResults(messages: TemplateMessage[]): TemplateMessage[] {
  const joined: TemplateMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === "tool" && message.role === "user") {
      joined[joined.length - 1] = { ...last, content: `${last.content}\n\n${message.content}` };
    } else joined.push(message);
  }
  return joined;
}

/** Gives calls the ids that the template takes, and arguments that it can go through one by one. */
export function fitCalls(message: TemplateMessage, { callId = String }: CallSyntax): TemplateMessage {
  const calls = message.tool_calls?.map(({ id, type, function: { name, arguments: given } }) => ({
    id: callId(id),
    type,
    function: { name, arguments: jsonObject.safeParse(given).success ? given : { malformed_arguments: given } },
  }));
  const { tool_call_id } = message;
  return {
    ...message,
    ...(calls && { tool_calls: calls }),
    ...(tool_call_id !== undefined && { tool_call_id: callId(tool_call_id) }),
  };
}

/**
 * Some templates restate a schema in a notation of their own, and drop or fail on what that lacks. They get an
 * outline, and where it says less than the schema, the schema itself in the description.
 */
export function outlineTool({ type, function: tool }: TemplateTool): TemplateTool {
  let whole = true;
  const outline = (schema: unknown): Record<string, unknown> => {
    const {
      type,
      description,
      properties,
      required,
      items,
      enum: values,
      ...rest
    } = jsonObject.safeParse(schema).data ?? {};
    const listed = Array.isArray(values) && values.every((value) => typeof value === "string") && type === "string";
    const nested = Object.entries(properties ?? {});
    const unsaid = Object.keys(rest).filter((key) => !["$schema", "title"].includes(key) && rest[key] !== false);
    if (unsaid.length > 0 || typeof type !== "string" || (values && !listed)) whole = false;
    return {
      type: typeof type === "string" ? type : "any",
      ...(typeof description === "string" && { description }),
      ...(listed && { enum: values }),
      ...((type === "object" || nested.length > 0) && {
        properties: Object.fromEntries(nested.map(([name, inner]) => [name, outline(inner)])),
      }),
      ...(Array.isArray(required) && { required }),
      ...(items !== undefined && { items: outline(items) }),
    };
  };
  const parameters = outline({ type: "object", ...tool.parameters });
  const description = whole
    ? tool.description
    : `${tool.description} JSON Schema of its parameters: ${JSON.stringify(tool.parameters)}`;
  return { type, function: { ...tool, description, parameters } };
}
