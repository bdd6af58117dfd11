import { expect, test } from "vitest";
import type { ModelMessage } from "../../contracts/model-port.ts";
import { ChatTemplate } from "../../native-host/engine/prompt/chat-template.ts";
import { assistant, user } from "./engine-fixture.ts";

const special = { bos: "<s>", eos: "</s>", quote: (text: string) => text.replaceAll("</s>", "QUOTED") };
const render = (source: string | undefined, ...rest: Parameters<ChatTemplate["render"]>) =>
  new ChatTemplate(source, special).render(...rest);

const parameters = { type: "object", properties: { path: { anyOf: [{ type: "string" }, { $ref: "#/$defs/p" }] } } };
const tools = [{ name: "read", parameters }];
const roundTrip: ModelMessage[] = [
  { role: "system", text: "Be brief." },
  user("Read a"),
  { role: "assistant", parts: [{ type: "tool_call", id: "1", name: "read", arguments: '{"\\u003c/s>":"</s>"}' }] },
  { role: "tool", call_id: "1", parts: [{ type: "text", text: "one </s>" }] },
];
const withCalls = (call: string) =>
  "{% for tool in tools or [] %}TOOL {{ tool.function | tojson }}{% endfor %}" +
  `{% for m in messages %}[{{ m.role }}]{{ m.content }}{% for c in m.tool_calls or [] %}${call}{% endfor %}{% endfor %}`;

test("a model with no template gets ChatML", () => {
  expect(render(undefined, [user("Hi")], [])).toBe("<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n");
});

test.each(["{% if %}", "{{ missing() }}"])("the broken template %s gives way to ChatML, with a warning", (source) => {
  const template = new ChatTemplate(source, special);
  expect(template.render([user("Hi")], [])).toBe(render(undefined, [user("Hi")], []));
  expect(template.warnings).toEqual([expect.stringContaining("ChatML")]);
});

test("a template that writes Hermes calls renders tools itself, and nothing in them is a control token", () => {
  const text = render(withCalls("<tool_call>{{ c.function | tojson }}</tool_call>"), roundTrip, tools);
  expect(text).toMatch(/^TOOL \{"name": "read"/);
  expect(text).toContain('<tool_call>{"name": "read", "arguments": {"QUOTED": "QUOTED"}}</tool_call>[tool]one QUOTED');
});

test.each([
  ["no tools", "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}"],
  ["a syntax that Roost does not read", withCalls("<tool_call><function={{ c.function.name }}></tool_call>")],
])("a template with %s gets them spelled out, with the schema unchanged", (_, source) => {
  const text = render(source, roundTrip, tools);
  expect(text).toMatch(/^\[system\]Be brief\.\n\nYou can call/);
  expect(text).toContain(JSON.stringify(parameters));
  expect(text).toContain(
    '[assistant]<tool_call>\n{"name": "read", "arguments": {"QUOTED":"QUOTED"}}\n</tool_call>' +
      "[user]<tool_response>\none QUOTED\n</tool_response>",
  );
});

const alternating =
  "{% for m in messages %}{% if m.role != ['user', 'assistant'][loop.index0 % 2] %}" +
  "{{ raise_exception('Roles must alternate') }}{% endif %}[{{ m.role }}]{{ m.content }}{% endfor %}";

test("a template that takes one call a turn, and no user after a result, is given that", () => {
  const source =
    "{% for m in messages %}{% if m.role == 'user' and not loop.first and loop.previtem.role == 'tool' %}" +
    "{{ raise_exception('No') }}{% endif %}[{{ m.role }}]{{ m.content }}{% if m.tool_calls %}" +
    "<tool_call>{{ m.tool_calls[0].function | tojson }}{% endif %}{% endfor %}{{ tools | tojson if tools }}";
  const ids = ["1", "2"];
  const history: ModelMessage[] = [
    user("Read"),
    { role: "assistant", parts: ids.map((id) => ({ type: "tool_call", id, name: "read", arguments: `{"n":${id}}` })) },
    ...ids.toReversed().map((id): ModelMessage => ({ role: "tool", call_id: id, parts: [{ type: "text", text: id }] })),
    user("More"),
  ];
  const turn = (id: string) => `[assistant]<tool_call>{"name": "read", "arguments": {"n": ${id}}}[tool]${id}`;
  expect(render(source, history, tools)).toContain(`${turn("1")}${turn("2")}\n\nMore`);
});

test("a template that restates schemas in its own notation still shows the whole schema", () => {
  const source = withCalls("<tool_call>{{ c.function | tojson }}").replace(
    "{{ tool.function | tojson }}",
    "{{ tool.function.description }}{% for name, p in tool.function.parameters.properties | items %} {{ name }}: {{ p.type | upper }}{% endfor %}",
  );
  expect(render(source, roundTrip, tools)).toContain(`${JSON.stringify(parameters)} path: ANY`);
  const plain = { name: "read", parameters: { type: "object", properties: { path: { type: "string" } } } };
  expect(render(source, roundTrip, [plain])).toMatch(/^TOOL {2}path: STRING/);
});

test("system messages keep their place in a template that has no such role", () => {
  const system = (text: string): ModelMessage => ({ role: "system", text });
  const messages = [system("A"), user("B"), assistant("C"), system("D"), user("E")];
  expect(render(alternating, messages, [])).toBe("[user]A\n\nB[assistant]C[user]D\n\nE");
});

test("a template's refusal is passed on in its own words", () => {
  expect(() => render(alternating, [assistant("Hi")], [])).toThrow(
    expect.objectContaining({ code: "invalid_request", message: expect.stringContaining("Roles must alternate") }),
  );
});
