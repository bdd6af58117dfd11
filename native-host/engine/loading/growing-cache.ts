import { rmSync } from "node:fs";
import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LlamaContext } from "node-llama-cpp";
import { createNativeContext, internalsOf, type NativeContext } from "../decoding/library-internals.ts";

const step = 256;
const headroom = 1.125;
/** A state file begins with its magic number, its version and its count of tokens. */
const tokenCountOffset = 8;

const caches = new WeakMap<LlamaContext, GrowingCache>();

/** Lets a context take `window` tokens a sequence, and use memory only for as many as its longest has needed. */
export function growUpTo(context: LlamaContext, window: number): void {
  caches.set(context, new GrowingCache(context, window));
}

/** Says that a sequence is about to reach this length, so that the cache grows once and not by steps. */
export function expectTokens(context: LlamaContext, tokens: number): void {
  const cache = caches.get(context);
  if (cache) cache.expected = tokens;
}

/**
 * llama.cpp writes zeros over a whole cache as it makes it, and cannot resize one. So the native context is replaced
 * by a larger one when a batch or a saved state would not fit. The library holds its lock around both.
 */
class GrowingCache {
  expected = 0;
  readonly #context: LlamaContext;
  #capacity: number;
  #batch: { size: number; parts: Parameters<NativeContext["addToBatch"]>[] } = { size: 0, parts: [] };

  constructor(context: LlamaContext, window: number) {
    this.#context = context;
    this.#capacity = context.contextSize;
    internalsOf(context)._contextSize = window;
    this.#watch(this.#native);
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
    const wanted = Math.min(Math.max(needed, this.expected) * headroom, this.#context.contextSize);
    const capacity = Math.ceil(wanted / step) * step;
    const old = this.#native;
    const held = [...Array(this.#context.totalSequences).keys()].filter(
      (sequence) => old.getSequenceKvCacheMaxPosition(sequence) >= 0,
    );
    const folder = await mkdtemp(join(tmpdir(), "roost-state-"));
    try {
      for (const id of held) await old.saveSequenceStateToFile(join(folder, `${id}`), id, new Uint32Array(1));
      // The only call that the library makes outside its lock. Nothing here has dropped its first tokens.
      Object.defineProperty(old, "getSequenceKvCacheMinPosition", { value: () => 0 });
      await old.dispose();
      try {
        const larger = await createNativeContext(this.#context, capacity);
        for (const id of held) await larger.loadSequenceStateFromFile(join(folder, `${id}`), id, 1);
        internalsOf(this.#context)._ctx = larger;
        this.#capacity = capacity;
        this.#watch(larger);
      } catch (error) {
        // Nothing can be computed now, and the host starts a new process for the next request.
        console.error(`The cache could not grow to ${capacity} tokens.`, error);
        rmSync(folder, { recursive: true, force: true });
        process.exit(1);
      }
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

async function tokensIn(path: string): Promise<number> {
  await using file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, tokenCountOffset);
  return buffer.readUInt32LE();
}
