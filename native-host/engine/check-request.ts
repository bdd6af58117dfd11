import { RoostError } from "../../contracts/errors.ts";
import type { ModelRequest } from "../../contracts/model-port.ts";

/** Refuses by name what the engine cannot honour, before any model is loaded for it. */
export function checkRequest(request: ModelRequest): void {
  const { model, messages, response_format, tool_choice, repeat_penalty } = request;
  if (messages.length === 0) refuse("messages", "Send at least one message.");
  if (messages.some((message) => message.role !== "system" && message.parts.some((part) => part.type === "image"))) {
    refuse(
      "messages",
      `${model} runs on Roost's own engine, which cannot see images. Remove the image, or use a vision model from a ` +
        "provider, such as a local Ollama or llama-server.",
    );
  }
  if (response_format) {
    refuse("response_format", "A local model cannot be held to a format. Leave it out, or use a provider's model.");
  }
  if (tool_choice === "required" || typeof tool_choice === "object") {
    refuse("tool_choice", 'A local model cannot be forced to call a tool. Use "auto" or "none".');
  }
  if (repeat_penalty !== undefined && repeat_penalty <= 0) {
    refuse("repeat_penalty", "Use a number above 0; 1 turns the penalty off.");
  }
}

export function refuse(param: keyof ModelRequest, message: string): never {
  throw new RoostError("invalid_request", `${param}: ${message}`, { param });
}
