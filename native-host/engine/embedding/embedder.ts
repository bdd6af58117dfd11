import type { LlamaEmbeddingContext, LlamaModel, Token } from "node-llama-cpp";
import { RoostError } from "../../../contracts/errors.ts";
import type { Embeddings } from "../../../contracts/model-port.ts";
import { refuse } from "../check-request.ts";
import { checkTokenIds } from "../prompt/token-ids.ts";
import type { Input } from "../protocol.ts";

const defaultWindow = 8192;
const smallestContext = 512;

/** `pools`: the model was made for embeddings, and its file says how to pool them. */
type Setup = { pools: boolean; window: number | undefined };

export class Embedder {
  readonly window: number;
  readonly #model: LlamaModel;
  readonly #pools: boolean;
  #context: { size: number; embeddings: LlamaEmbeddingContext } | undefined;
  #free: Promise<unknown> = Promise.resolve();

  constructor(model: LlamaModel, { pools, window = defaultWindow }: Setup) {
    this.#model = model;
    this.#pools = pools;
    this.window = Math.min(window, model.trainContextSize);
  }

  embed(request: Input<"embed">): Promise<Embeddings> {
    const result = this.#free.then(() => this.#embed(request));
    this.#free = result.catch(() => {});
    return result;
  }

  async #embed({ model, input, first, dimensions, truncate }: Input<"embed">): Promise<Embeddings> {
    const result: Embeddings = { vectors: [], input_tokens: 0, warnings: [] };
    if (!this.#pools) {
      result.warnings.push(
        `model: ${model} is not made for embeddings. An embedding model finds similar texts better.`,
      );
    }
    for (const [index, item] of input.entries()) {
      const param = `input[${first + index}]`;
      const tokens = this.#tokenize(item, param);
      // The count includes the tokens that the model wants around a text.
      const count = (await this.#contextFor(0)).calculateInputLength([...tokens]);
      if (count > this.window) {
        if (!truncate) throw overflow(param, model, count, this.window);
        result.warnings.push(`${param}: Cut from ${count} tokens to the ${this.window} that ${model} holds.`);
        tokens.length -= count - this.window;
      }
      const used = Math.min(count, this.window);
      const { vector } = await (await this.#contextFor(used)).getEmbeddingFor(tokens);
      if (dimensions && dimensions > vector.length) {
        refuse("dimensions", `${model} makes vectors of ${vector.length}. Ask for that many or fewer.`);
      }
      result.vectors.push(normalize(vector.slice(0, dimensions)));
      result.input_tokens += used;
    }
    return result;
  }

  #tokenize(item: string | number[], param: string): Token[] {
    const tokens = typeof item === "string" ? this.#model.tokenize(item) : checkTokenIds(this.#model, item, param);
    return tokens.length > 0 ? tokens : [this.#model.tokens.bos ?? refuse(param, "It is empty. Send some text.")];
  }

  /** Pooling needs the whole input in one batch, whose memory grows with its size. So the size follows the inputs. */
  async #contextFor(tokens: number): Promise<LlamaEmbeddingContext> {
    if (this.#context && tokens <= this.#context.size) return this.#context.embeddings;
    await this.#context?.embeddings.dispose();
    this.#context = undefined;
    const size = Math.min(this.window, Math.max(smallestContext, 2 ** Math.ceil(Math.log2(tokens))));
    const embeddings = await this.#model.createEmbeddingContext({
      // The library keeps one place free.
      contextSize: size + 1,
      batchSize: this.#pools ? size : 128,
      threads: this.#model.llama.maxThreads,
    });
    this.#context = { size, embeddings };
    return embeddings;
  }
}

function normalize(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

function overflow(param: string, model: string, count: number, window: number): RoostError {
  return new RoostError(
    "context_overflow",
    `${param} has ${count} tokens and ${model} holds ${window}. Split it into shorter texts, or ask for it to be truncated.`,
    { param, details: { prompt_tokens: count, context_window: window } },
  );
}
