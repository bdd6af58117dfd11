import { beforeAll, expect, test } from "vitest";
import { clientsOf, startScripted, weatherSchema } from "./clients.ts";

let scripted: Awaited<ReturnType<typeof startScripted>>;
beforeAll(async () => {
  scripted = await startScripted();
});

const weather = { type: "function", name: "weather", parameters: weatherSchema };
const ask = (fields) => scripted.openai.responses.create({ model: scripted.model, input: "Weather?", ...fields });
const said = () => scripted.sent().messages.map(({ role, content }) => `${role}: ${content}`);

test("a streamed tool round trip has numbered events that add up to its items, and goes on by previous_response_id", async () => {
  scripted.willAnswer({ reasoning: "Hm." }, "Check", "ing.", { call: "weather", arguments: { city: "Oslo" } });
  const events = await Array.fromAsync(await ask({ instructions: "Once only", tools: [weather], stream: true }));
  expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
  const names = events.map(({ type }) => type.replace("response.", ""));
  const item = (...inner) => ["output_item.added", ...inner, "output_item.done"];
  expect(names.filter((name, index) => name !== names[index - 1])).toEqual([
    "created",
    "in_progress",
    ...item(...["part.added", "text.delta", "text.done", "part.done"].map((name) => `reasoning_summary_${name}`)),
    ...item("content_part.added", "output_text.delta", "output_text.done", "content_part.done"),
    ...item("function_call_arguments.delta", "function_call_arguments.done"),
    "completed",
  ]);
  const { id, output } = events.at(-1).response;
  const added = output.map((made) => events.map((event) => (event.item_id === made.id && event.delta) || "").join(""));
  expect(added).toEqual(["Hm.", "Checking.", '{"city":"Oslo"}']);
  expect(events.filter(({ type }) => type === "response.output_item.done").map((event) => event.item)).toEqual(output);

  scripted.willAnswer("Cold.");
  const result = { type: "function_call_output", call_id: output[2].call_id, output: "-3" };
  const second = await ask({ tools: [weather], previous_response_id: id, input: [result] });
  expect(second.output_text).toBe("Cold.");
  expect(said()).toEqual(["user: Weather?", "assistant: Checking.", "tool: -3"]);
  const byId = scripted.sent();

  const question = { role: "user", content: "Weather?" };
  for (const earlier of [output, output.map((made) => ({ type: "item_reference", id: made.id }))]) {
    expect((await ask({ tools: [weather], input: [question, ...earlier, result] })).warnings).toBeUndefined();
    expect(scripted.sent()).toEqual(byId);
  }
  await ask({ previous_response_id: second.id, input: "Thanks" });
  expect(said().slice(-3)).toEqual(["tool: -3", "assistant: Cold.", "user: Thanks"]);
});

test("web_search beside a function is skipped and named, and the function works", async () => {
  scripted.willAnswer({ call: "weather", arguments: { city: "Lima" } });
  const { data, response } = await ask({ tools: [{ type: "web_search" }, weather] }).withResponse();
  expect(data.output).toMatchObject([{ type: "function_call", name: "weather" }]);
  expect(data.warnings[0]).toContain("web_search");
  expect(response.headers.get("x-roost-warnings")).toContain("web_search");
});

test.each(["crm", "mcp__crm__", "n".repeat(70)])(
  "a call returns under its namespace %s, and a developer message stays in place",
  async (name) => {
    scripted.willAnswer(({ tools }) => [{ call: tools[1].function.name, arguments: { city: "Oslo" } }]);
    const tools = [weather, { type: "namespace", name, description: "Customers", tools: [weather] }];
    const input = ["user", "assistant", "developer", "user"].map((role, index) => ({ role, content: `${index}` }));
    const { output } = await ask({ tools, input });
    expect(output).toMatchObject([{ type: "function_call", name: "weather", namespace: name }]);
    expect(said()).toEqual(["user: 0", "assistant: 1", "system: 2", "user: 3"]);

    await ask({
      tools,
      input: [...input, ...output, { type: "function_call_output", call_id: output[0].call_id, output: "" }],
    });
    const { messages, tools: offered } = scripted.sent();
    expect(messages[4].tool_calls[0].function.name).toBe(offered[1].function.name);
    expect(offered[1].function.name).toMatch(/^\w{1,64}$/);
  },
);

test("tools may be declared in the input", async () => {
  scripted.willAnswer({ call: "weather", arguments: { city: "Oslo" } });
  const tools = [{ type: "namespace", name: "functions", tools: [weather] }];
  const { output } = await ask({
    input: [
      { type: "additional_tools", role: "developer", tools },
      { role: "user", content: "Hi" },
    ],
  });
  expect(output).toMatchObject([{ name: "weather", namespace: "functions" }]);
  expect(scripted.sent()).toMatchObject({ messages: [{ content: "Hi" }], tools: [{ function: { name: "weather" } }] });
});

test("a custom tool takes and gives plain text", async () => {
  const patch = '*** Begin\n+"quoted"\n';
  scripted.willAnswer({ call: "apply", arguments: { input: patch } });
  const tools = [
    { type: "custom", name: "apply", format: { type: "grammar", syntax: "lark", definition: "start: LINES" } },
  ];
  const { output, warnings } = await scripted.openai.responses
    .stream({ model: scripted.model, input: "Edit", tools })
    .finalResponse();
  expect(output).toMatchObject([{ type: "custom_tool_call", name: "apply", input: patch }]);
  expect(warnings).toEqual([expect.stringContaining("not enforced")]);
  expect(JSON.stringify(scripted.sent().tools)).toContain("start: LINES");

  await ask({
    tools,
    input: [...output, { type: "custom_tool_call_output", call_id: output[0].call_id, output: "Done" }],
  });
  expect(JSON.parse(scripted.sent().messages[0].tool_calls[0].function.arguments)).toEqual({ input: patch });
});

test("an answer that is cut off is incomplete, and one that breaks has failed", async () => {
  scripted.willAnswer("Half", { finish: "length" });
  expect(await ask()).toMatchObject({
    status: "incomplete",
    incomplete_details: { reason: "max_output_tokens" },
    output: [{ status: "incomplete" }],
  });
  scripted.willAnswer("Half", { hangUp: true });
  const last = (await Array.fromAsync(await ask({ stream: true }))).at(-1);
  expect(last).toMatchObject({ type: "response.failed", response: { error: { code: "provider_error" } } });
  expect(await scripted.openai.responses.retrieve(last.response.id)).toMatchObject({ status: "failed" });
});

test("a stored response can be fetched, listed and deleted, by its maker or the owner", async () => {
  scripted.willAnswer("Hi");
  const { responses } = scripted.openai;
  const owner = clientsOf(scripted.roost, scripted.roost.token).openai.responses;
  const made = await ask({
    input: ["a", "b", "c"].map((content) => ({ role: "user", content })),
    metadata: { tag: "x" },
  });
  expect(await owner.retrieve(made.id)).toEqual(made);
  const listed = await Array.fromAsync(responses.inputItems.list(made.id, { limit: 2 }));
  expect(listed.map(({ content }) => content[0].text)).toEqual(["c", "b", "a"]);

  await responses.delete(made.id);
  const unseen = [made, await ask({ store: false }), await owner.create({ model: scripted.model, input: "Private" })];
  for (const { id, output } of unseen) {
    await expect(responses.retrieve(id)).rejects.toMatchObject({ status: 404 });
    await expect(ask({ previous_response_id: id })).rejects.toMatchObject({
      status: 404,
      param: "previous_response_id",
    });
    await expect(ask({ input: [{ id: output[0].id }] })).rejects.toMatchObject({ status: 404, param: "input" });
  }
});

test.each([
  [{ input: undefined }, "input"],
  [{ input: [{ type: "function_call", name: "a", arguments: "{}" }] }, "input[0].call_id"],
  [{ input: [{ role: "user", content: [{ type: "input_image", file_id: "file-1" }] }] }, "input[0].content[0].file_id"],
  [{ tools: [{ type: "function", function: { name: "a" } }] }, "tools[0].name"],
  [{ tools: [{ type: "mcp", server_label: "a" }] }, "tools"],
  [{ conversation: "conv_1" }, "conversation"],
  [{ background: true, store: false }, "store"],
])("%j is refused by name", async (fields, param) => {
  await expect(ask(fields)).rejects.toMatchObject({ status: 400, param });
});
