import type { ModelChunk } from "../../../contracts/model-port.ts";

const intervalMs = 80;

/**
 * Joins a fast answer's pieces, so that it is sent about twelve times a second. Each chunk wakes three other
 * processes, and while one of them has a core, all of llama.cpp's threads wait. The first of a kind goes at once.
 */
export class ChunkPacer {
  readonly #emit: (chunk: ModelChunk) => void;
  #last: ModelChunk["type"] | undefined;
  #sentAt = 0;
  #held: ModelChunk | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(emit: (chunk: ModelChunk) => void) {
    this.#emit = emit;
  }

  push(chunk: ModelChunk): void {
    const both = this.#held && joined(this.#held, chunk);
    const mayWait = chunk.type === this.#last && performance.now() - this.#sentAt < intervalMs;
    if (!both) this.flush();
    this.#held = both ?? chunk;
    this.#last = chunk.type;
    // Usually the next token sends it, between two steps. The timer is for when none comes.
    if (mayWait) this.#timer ??= setTimeout(() => this.flush(), 2 * intervalMs);
    else this.flush();
  }

  flush(): void {
    if (!this.#held) return;
    clearTimeout(this.#timer);
    this.#emit(this.#held);
    this.#held = undefined;
    this.#timer = undefined;
    this.#sentAt = performance.now();
  }
}

function joined(first: ModelChunk, next: ModelChunk): ModelChunk | undefined {
  if (first.type === "tool_call_delta" && next.type === first.type && next.id === first.id) {
    return { ...first, arguments: first.arguments + next.arguments };
  }
  if (first.type === "reasoning" && next.type === first.type) return { ...first, text: first.text + next.text };
  if (first.type !== "text" || next.type !== "text" || first.logprobs || next.logprobs) return undefined;
  return { ...first, text: first.text + next.text };
}
