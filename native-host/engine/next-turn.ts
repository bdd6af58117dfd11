import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";

/** Follows an answer, to tell what its chat's next request will begin with. */
export class NextTurn {
  readonly #request: ModelRequest;
  readonly #written = { reasoning: "", text: "" };
  #callsTools = false;

  constructor(request: ModelRequest) {
    this.#request = request;
  }

  read(chunk: ModelChunk): void {
    if (chunk.type === "text" || chunk.type === "reasoning") this.#written[chunk.type] += chunk.text;
    if (chunk.type === "tool_call_start") this.#callsTools = true;
  }

  /** The chat with its answer, if a user is to speak next. */
  get start(): ModelRequest | undefined {
    const { raw, prefill, messages } = this.#request;
    if (raw || prefill || this.#callsTools || !this.#written.text) return undefined;
    const parts = (["reasoning", "text"] as const).map((type) => ({ type, text: this.#written[type] }));
    return {
      ...this.#request,
      messages: [...messages, { role: "assistant", parts: parts.filter(({ text }) => text) }],
    };
  }
}
