import type { Attribution, Locality } from "../contracts/activity.ts";
import type { EmbeddingRequest, Embeddings, ModelChunk, ModelRequest, TokenCount } from "../contracts/model-port.ts";
import type { ListedModel } from "../contracts/models.ts";
import type { Prices } from "../contracts/providers.ts";

/** One model behind the one port. A call's attribution adds to the one that the model was found with. */
export interface Model {
  id: string;
  /** Whether Roost's own engine runs it. */
  local: boolean;
  /** Whether a caller on loopback may use it without a key. */
  open: boolean;
  /** False for a local model whose chat template has no syntax for tool calls. */
  takesTools: boolean;
  /** The context that a request gets, in tokens, or null if that is unknown. It loads no model. */
  window(): Promise<number | null>;
  generate(request: ModelRequest, signal: AbortSignal, attribution?: Attribution): AsyncIterable<ModelChunk>;
  /** The prompt that `generate` would compute. It does not wait for answers under way. */
  countTokens(request: ModelRequest, signal: AbortSignal, attribution?: Attribution): Promise<TokenCount>;
  /** Computes a prompt ahead of its request. Only a local model has this. */
  prepare?(request: ModelRequest, signal: AbortSignal): Promise<null>;
  /** Throws unless the machine that serves it answers. Only a remote model has this. */
  probe?(signal: AbortSignal): Promise<void>;
  embed(request: EmbeddingRequest, signal: AbortSignal, attribution?: Attribution): Promise<Embeddings>;
}

/** A model, with what the activity log needs to know of it. */
export interface SourcedModel extends Model {
  locality: Locality;
  prices?(): Promise<Prices | undefined>;
}

/** Where models come from: this machine, or the owner's providers. */
export interface ModelSource {
  list(options: { openOnly: boolean }): Promise<ListedModel[]>;
  /**
   * Undefined if the id is not of this source's kind. With no id, its best model. One that only passes its calls on to
   * others has no locality, and is recorded as those.
   */
  find(id: string | undefined, attribution?: Attribution): Promise<SourcedModel | Model | undefined>;
  /** Whether PREFIX/MODEL is this source's. Providers, peers and pools share these names. */
  holdsPrefix?(prefix: string): Promise<boolean>;
}

export interface Models extends Required<Pick<ModelSource, "list" | "holdsPrefix">> {
  find(id: string | undefined, attribution?: Attribution): Promise<Model>;
}
