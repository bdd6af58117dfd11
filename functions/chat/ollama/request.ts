import type { GenerateRequest, GenerationFields, OllamaMessage } from "../../../contracts/chat/ollama.ts";
import { invalidField } from "../../../contracts/errors.ts";
import type { InputPart, ModelMessage, ToolCallPart } from "../../../contracts/model-port.ts";
import type { Prompt } from "../generation.ts";
import { assistantMessage, textPart } from "../translation/parts.ts";
import { samplingOf, stopsOf } from "../translation/sampling.ts";

export function settingsOf(body: GenerationFields): Omit<Prompt, "messages"> {
  const { format, think, options = {} } = body;
  const { num_predict: limit = 0, seed } = options;
  return {
    response_format: format === "json" ? {} : format ? { schema: format, strict: true } : undefined,
    reasoning: typeof think === "boolean" ? { effort: think ? undefined : "none" } : think && { effort: think },
    logprobs: body.logprobs ? (body.top_logprobs ?? 0) : undefined,
    keep_alive_seconds: body.keep_alive,
    max_tokens: limit > 0 ? limit : undefined,
    stop: stopsOf(options.stop),
    ...samplingOf(options),
    seed: seed === -1 ? undefined : seed,
  };
}

export function toConversation(sent: OllamaMessage[]): Pick<Prompt, "messages" | "prefill"> {
  let unanswered: ToolCallPart[] = [];
  const messages = sent.map((message, position): ModelMessage => {
    const { role, content = "", images = [] } = message;
    if (role === "user") return { role, parts: inputParts(content, images) };
    if (role === "tool") {
      // Older clients send no ids: a result answers the first open call of its name, or else the first of all.
      const call =
        unanswered.find(({ id }) => id === message.tool_call_id) ??
        unanswered.find(({ name }) => name === message.tool_name) ??
        unanswered[0];
      unanswered = unanswered.filter((other) => other !== call);
      return {
        role,
        call_id: call?.id ?? message.tool_call_id ?? `call_${position}`,
        parts: inputParts(content, images),
      };
    }
    if (images.length > 0)
      throw invalidField(`messages[${position}].images`, "Only a user's or a tool's message can hold images.");
    if (role === "system") return { role, text: content };
    unanswered = (message.tool_calls ?? []).map(({ id, function: { name, arguments: given = {} } }, nth) => ({
      type: "tool_call",
      id: id || `call_${position}_${nth}`,
      name,
      arguments: typeof given === "string" ? given : JSON.stringify(given),
    }));
    return assistantMessage([{ type: "reasoning", text: message.thinking ?? "" }, textPart(content), ...unanswered]);
  });
  const last = messages.at(-1);
  // Some apps end the list with the empty message that the answer will fill.
  if (last?.role === "assistant" && last.parts.length === 0) messages.pop();
  return { messages, prefill: (last?.role === "assistant" && last.parts.at(-1)?.type === "text") || undefined };
}

export function toGeneratePrompt(body: GenerateRequest): Pick<Prompt, "messages" | "raw"> {
  const { prompt = "", system, suffix, raw, images = [] } = body;
  if (!raw && !suffix) {
    const opening: ModelMessage[] = system ? [{ role: "system", text: system }] : [];
    return { messages: [...opening, { role: "user", parts: inputParts(prompt, images) }] };
  }
  if (system || images.length > 0) {
    throw invalidField(system ? "system" : "images", "This needs the chat template, so leave out raw and suffix.");
  }
  return { messages: [], raw: { prompt, suffix: suffix || undefined } };
}

function inputParts(text: string, images: string[]): InputPart[] {
  return [...(text || images.length === 0 ? [textPart(text)] : []), ...images.map(imagePart)];
}

/** This API sends no media type, and providers want one. These are how each format's first bytes look in base64. */
const imageTypes = { iVBORw0K: "png", "/9j/": "jpeg", R0lGOD: "gif", UklGR: "webp" };

function imagePart(data: string): InputPart {
  if (data.startsWith("data:")) return { type: "image", url: data };
  const type = Object.entries(imageTypes).find(([opening]) => data.startsWith(opening))?.[1];
  if (!type) throw invalidField("images", "Give a PNG, JPEG, GIF or WebP image in base64.");
  return { type: "image", url: `data:image/${type};base64,${data}` };
}
