import { RoostError } from "../contracts/errors.ts";
import type { AnswerPart, FinishChunk, ModelChunk, TokenLogprob, ToolCallPart } from "../contracts/model-port.ts";

/** Adds a model's stream up to its whole answer. */
export class Answer {
  readonly parts: AnswerPart[] = [];
  readonly logprobs: TokenLogprob[] = [];
  #finish: FinishChunk | undefined;

  /** Returns the part that the chunk began or added to. */
  add(chunk: ModelChunk): AnswerPart | undefined {
    const last = this.parts.at(-1);
    switch (chunk.type) {
      case "text":
        this.logprobs.push(...(chunk.logprobs ?? []));
        if (last?.type === "text") return Object.assign(last, { text: last.text + chunk.text });
        return chunk.text ? this.#begin({ type: "text", text: chunk.text }) : undefined;
      case "reasoning":
        // A provider's data closes the block of reasoning that it signs.
        if (last?.type !== "reasoning" || last.provider_data) return this.#begin({ ...chunk });
        return Object.assign(last, chunk, { text: last.text + chunk.text });
      case "tool_call_start":
        return this.#begin({ ...chunk, type: "tool_call", arguments: "" });
      case "tool_call_delta": {
        const call = toolCallsOf(this.parts).findLast(({ id }) => id === chunk.id);
        return call && Object.assign(call, { arguments: call.arguments + chunk.arguments });
      }
      case "finish":
        this.#finish = chunk;
    }
    return undefined;
  }

  #begin(part: AnswerPart): AnswerPart {
    this.parts.push(part);
    return part;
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
