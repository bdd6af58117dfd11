import { RoostError } from "../contracts/errors.ts";
import type { AnswerPart, FinishChunk, ModelChunk, ToolCallPart } from "../contracts/model-port.ts";

/** Adds a model's stream up to its whole answer. */
export class Answer {
  readonly parts: AnswerPart[] = [];
  #finish: FinishChunk | undefined;

  add(chunk: ModelChunk): void {
    const last = this.parts.at(-1);
    switch (chunk.type) {
      case "text":
        if (last?.type === "text") last.text += chunk.text;
        else if (chunk.text) this.parts.push({ type: "text", text: chunk.text });
        return;
      case "reasoning":
        // A provider's data closes the block of reasoning that it signs.
        if (last?.type === "reasoning" && !last.provider_data)
          Object.assign(last, chunk, { text: last.text + chunk.text });
        else this.parts.push({ ...chunk });
        return;
      case "tool_call_start":
        this.parts.push({ ...chunk, type: "tool_call", arguments: "" });
        return;
      case "tool_call_delta": {
        const call = toolCallsOf(this.parts).findLast(({ id }) => id === chunk.id);
        if (call) call.arguments += chunk.arguments;
        return;
      }
      case "finish":
        this.#finish = chunk;
    }
  }

  get finish(): FinishChunk {
    if (!this.#finish) throw new RoostError("unavailable", "The model's answer was cut off. Try again.");
    return this.#finish;
  }
}

export async function collectAnswer(chunks: AsyncIterable<ModelChunk>): Promise<Answer> {
  const answer = new Answer();
  for await (const chunk of chunks) answer.add(chunk);
  return answer;
}

export function textOf(parts: AnswerPart[], type: "text" | "reasoning" = "text"): string {
  return parts.map((part) => (part.type === type ? part.text : "")).join("");
}

export function toolCallsOf(parts: AnswerPart[]): ToolCallPart[] {
  return parts.filter((part) => part.type === "tool_call");
}
