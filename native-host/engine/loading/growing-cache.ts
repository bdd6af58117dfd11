import { rmSync } from "node:fs";
import { open } from "node:fs/promises";
import type { LlamaContext } from "node-llama-cpp";
import { RoostError } from "../../../contracts/errors.ts";
import { formatBytes } from "../../../contracts/local-models.ts";
import { createNativeContext, internalsOf, type NativeContext } from "../decoding/library-internals.ts";

const step = 256;
const headroom = 1.125;
/** A state file begins with its magic number, its version and its count of tokens. */
const tokenCountOffset = 8;

const caches = new WeakMap<LlamaContext, GrowingCache>();

export const capacityFor = (tokens: number, window = Number.POSITIVE_INFINITY): number =>
  Math.ceil(Math.min(tokens * headroom, window) / step) * step;

type Growth = {
  /** The most tokens in a sequence, and the memory that the cache then takes. */
  window: number;
  bytesAtWindow: number;
  room: () => number;
  scratchFile: () => string;
};

/** Lets a context use memory only for as many tokens as its longest sequence has needed. */
export function growUpTo(context: LlamaContext, growth: Growth): void {
  caches.set(context, new GrowingCache(context, growth));
}

/** Says that a sequence is about to reach this length, so that the cache grows once. Throws if memory is too short. */
export function expectTokens(context: LlamaContext, tokens: number): void {
  caches.get(context)?.expect(tokens);
}

/**
 * llama.cpp writes zeros over a whole cache as it makes it, and cannot resize one. So the native context is replaced
 * by a larger one when a batch or a saved state would not fit. The library holds its lock around both.
 */
class GrowingCache {
  readonly #context: LlamaContext;
  readonly #growth: Growth;
  #capacity: number;
  #expected = 0;
  #batch: { size: number; parts: Parameters<NativeContext["addToBatch"]>[] } = { size: 0, parts: [] };

  constructor(context: LlamaContext, growth: Growth) {
    this.#context = context;
    this.#growth = growth;
    this.#capacity = context.contextSize;
    internalsOf(context)._contextSize = growth.window;
    this.#watch(this.#native);
  }

  expect(tokens: number): void {
    if (tokens <= this.#capacity) return;
    const { window, bytesAtWindow, room } = this.#growth;
    const [bytes, free] = [((capacityFor(tokens, window) - this.#capacity) * bytesAtWindow) / window, room()];
    if (bytes > free) {
      throw new RoostError(
        "unavailable",
        `${tokens} tokens need ${formatBytes(bytes)} more memory and there is room for ` +
          `${formatBytes(Math.max(0, free))}. Close other programs, or shorten the chat.`,
      );
    }
    this.#expected = Math.max(this.#expected, tokens);
  }

  get #native(): NativeContext {
    return internalsOf(this.#context)._ctx;
  }

  #watch(native: NativeContext): void {
    const own: NativeContext = Object.getPrototypeOf(native);
    const watched: Partial<NativeContext> = {
      initBatch: (size) => {
        this.#batch = { size, parts: [] };
        own.initBatch.call(native, size);
      },
      addToBatch: (...part) => {
        this.#batch.parts.push(part);
        return own.addToBatch.apply(native, part);
      },
      decodeBatch: async () => {
        const { size, parts } = this.#batch;
        const needed = Math.max(...parts.map(([, start, tokens]) => start + tokens.length));
        if (needed > this.#capacity) {
          await this.#grow(needed);
          this.#native.initBatch(size);
          for (const part of parts) this.#native.addToBatch(...part);
        }
        return own.decodeBatch.call(this.#native);
      },
      loadSequenceStateFromFile: async (path, sequence, most) => {
        const needed = await tokensIn(path);
        if (needed > this.#capacity && needed <= most) await this.#grow(needed);
        return own.loadSequenceStateFromFile.call(this.#native, path, sequence, most);
      },
    };
    for (const [name, value] of Object.entries(watched)) Object.defineProperty(native, name, { value });
  }

  /** The states wait in files, so that the old cache and the new are never in memory together. */
  async #grow(needed: number): Promise<void> {
    const capacity = capacityFor(Math.max(needed, this.#expected), this.#growth.window);
    const old = this.#native;
    const files = new Map<number, string>();
    try {
      for (let id = 0; id < this.#context.totalSequences; id++) {
        if (old.getSequenceKvCacheMaxPosition(id) >= 0) files.set(id, this.#growth.scratchFile());
      }
      for (const [id, path] of files) await old.saveSequenceStateToFile(path, id, new Uint32Array(1));
      // The only call that the library makes outside its lock. Nothing here has dropped its first tokens.
      Object.defineProperty(old, "getSequenceKvCacheMinPosition", { value: () => 0 });
      await old.dispose();
      try {
        const larger = await createNativeContext(this.#context, capacity);
        for (const [id, path] of files) await larger.loadSequenceStateFromFile(path, id, 1);
        internalsOf(this.#context)._ctx = larger;
        this.#capacity = capacity;
        this.#watch(larger);
      } catch (error) {
        // Nothing can be computed now, and the host starts a new process for the next request.
        console.error(`The cache could not grow to ${capacity} tokens.`, error);
        process.exit(1);
      }
    } finally {
      for (const path of files.values()) rmSync(path, { force: true });
    }
  }
}

async function tokensIn(path: string): Promise<number> {
  await using file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, tokenCountOffset);
  return buffer.readUInt32LE();
}
