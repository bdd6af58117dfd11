/**
 * One conversation as each dialect's client writes it, and each dialect's answer read back into one shape.
 *
 * A conversation is `{ system, tools, turns, settings }`. A turn is `{ user, image }`, or `{ answer, results }` where
 * an answer is `{ reasoning, text, calls: [{ id, name, input }] }`.
 */
import { png } from "./clients.ts";

const imageUrl = `data:image/png;base64,${png}`;
const when = (condition, value) => (condition ? [value] : []);
const joined = (items, type, pick) =>
  items
    .filter((item) => item.type === type)
    .map(pick)
    .join("");
const asFunction = ({ name, description, schema }) => ({
  type: "function",
  function: { name, description, parameters: schema },
});

const chat = {
  write: ({ system, tools, turns, settings: { limit, ...sampling } }) => ({
    messages: [
      ...when(system, { role: "system", content: system }),
      ...turns.flatMap(({ user, image, answer, results }) =>
        answer
          ? [
              {
                role: "assistant",
                content: answer.text || null,
                reasoning_content: answer.reasoning,
                tool_calls: answer.calls.map(({ id, name, input }) => ({
                  id,
                  type: "function",
                  function: { name, arguments: JSON.stringify(input) },
                })),
              },
              ...answer.calls.map(({ id }, nth) => ({ role: "tool", tool_call_id: id, content: results[nth] })),
            ]
          : [
              {
                role: "user",
                content: image
                  ? [
                      { type: "text", text: user },
                      { type: "image_url", image_url: { url: imageUrl } },
                    ]
                  : user,
              },
            ],
      ),
    ],
    tools: tools.map(asFunction),
    max_completion_tokens: limit,
    ...sampling,
  }),
  async ask({ openai }, request, stream) {
    let reasoning = "";
    const { choices, usage } = stream
      ? await openai.chat.completions
          .stream({ ...request, stream_options: { include_usage: true } })
          // The package adds up only the fields that OpenAI itself sends.
          .on("chunk", (chunk) => {
            reasoning += chunk.choices[0]?.delta.reasoning_content ?? "";
          })
          .finalChatCompletion()
      : await openai.chat.completions.create(request);
    const { message } = choices[0];
    return {
      reasoning: stream ? reasoning : (message.reasoning_content ?? ""),
      text: message.content ?? "",
      calls: (message.tool_calls ?? []).map((call) => ({
        name: call.function.name,
        input: JSON.parse(call.function.arguments),
      })),
      tokens: [usage.prompt_tokens, usage.completion_tokens],
    };
  },
};

const responses = {
  write: ({ system, tools, turns, settings: { limit, ...sampling } }) => ({
    instructions: system,
    input: turns.flatMap(({ user, image, answer, results }) =>
      answer
        ? [
            ...when(answer.reasoning, {
              type: "reasoning",
              summary: [{ type: "summary_text", text: answer.reasoning }],
            }),
            ...when(answer.text, { role: "assistant", content: [{ type: "output_text", text: answer.text }] }),
            ...answer.calls.map(({ id, name, input }) => ({
              type: "function_call",
              call_id: id,
              name,
              arguments: JSON.stringify(input),
            })),
            ...answer.calls.map(({ id }, nth) => ({ type: "function_call_output", call_id: id, output: results[nth] })),
          ]
        : [
            {
              role: "user",
              content: [
                { type: "input_text", text: user },
                ...when(image, { type: "input_image", image_url: imageUrl }),
              ],
            },
          ],
    ),
    tools: tools.map((tool) => ({ type: "function", ...asFunction(tool).function })),
    max_output_tokens: limit,
    store: false,
    ...sampling,
  }),
  async ask({ openai }, request, stream) {
    const { output, usage } = await (stream
      ? openai.responses.stream(request).finalResponse()
      : openai.responses.create(request));
    return {
      reasoning: joined(output, "reasoning", ({ summary }) => summary[0].text),
      text: joined(output, "message", ({ content }) => content[0].text),
      calls: output
        .filter(({ type }) => type === "function_call")
        .map((call) => ({ name: call.name, input: JSON.parse(call.arguments) })),
      tokens: [usage.input_tokens, usage.output_tokens],
    };
  },
};

const messages = {
  write: ({ system, tools, turns, settings: { limit, ...sampling } }) => ({
    system,
    messages: turns.flatMap(({ user, image, answer, results }) =>
      answer
        ? [
            {
              role: "assistant",
              content: [
                ...when(answer.reasoning, { type: "thinking", thinking: answer.reasoning, signature: "" }),
                ...when(answer.text, { type: "text", text: answer.text }),
                ...answer.calls.map((call) => ({ type: "tool_use", ...call })),
              ],
            },
            ...when(answer.calls.length > 0, {
              role: "user",
              content: answer.calls.map(({ id }, nth) => ({
                type: "tool_result",
                tool_use_id: id,
                content: results[nth],
              })),
            }),
          ]
        : [
            {
              role: "user",
              content: [
                { type: "text", text: user },
                ...when(image, { type: "image", source: { type: "base64", media_type: "image/png", data: png } }),
              ],
            },
          ],
    ),
    tools: tools.map(({ name, description, schema }) => ({ name, description, input_schema: schema })),
    max_tokens: limit,
    ...sampling,
  }),
  async ask({ anthropic }, request, stream) {
    const { content, usage } = await (stream
      ? anthropic.messages.stream(request).finalMessage()
      : anthropic.messages.create(request));
    return {
      reasoning: joined(content, "thinking", ({ thinking }) => thinking),
      text: joined(content, "text", ({ text }) => text),
      calls: content.filter(({ type }) => type === "tool_use").map(({ name, input }) => ({ name, input })),
      tokens: [
        usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
        usage.output_tokens,
      ],
    };
  },
};

const ollama = {
  write: ({ system, tools, turns, settings: { limit, ...sampling } }) => ({
    messages: [
      ...when(system, { role: "system", content: system }),
      ...turns.flatMap(({ user, image, answer, results }) =>
        answer
          ? [
              {
                role: "assistant",
                content: answer.text,
                thinking: answer.reasoning,
                tool_calls: answer.calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } })),
              },
              ...answer.calls.map(({ name }, nth) => ({ role: "tool", tool_name: name, content: results[nth] })),
            ]
          : [{ role: "user", content: user, images: when(image, png) }],
      ),
    ],
    tools: tools.map(asFunction),
    options: { num_predict: limit, ...sampling },
  }),
  async ask(clients, request, stream) {
    const answer = await clients.ollama.chat({ ...request, stream });
    const lines = stream ? await Array.fromAsync(answer) : [answer];
    return {
      reasoning: lines.map(({ message }) => message.thinking ?? "").join(""),
      text: lines.map(({ message }) => message.content).join(""),
      calls: lines
        .flatMap(({ message }) => message.tool_calls ?? [])
        .map((call) => ({ name: call.function.name, input: call.function.arguments })),
      tokens: [lines.at(-1).prompt_eval_count, lines.at(-1).eval_count],
    };
  },
};

export const spellings = { chat, responses, messages, ollama };

export function askIn(dialect, clients, model, conversation, stream) {
  const { write, ask } = spellings[dialect];
  const whole = { tools: [], ...conversation, settings: { limit: 64, ...conversation.settings } };
  return ask(clients, { model, ...write(whole) }, stream);
}
