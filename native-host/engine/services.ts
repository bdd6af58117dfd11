/** What an engine process does with its model, in each role. */
import { InsufficientMemoryError, type LlamaModel } from "node-llama-cpp";
import type { ModelChunk } from "../../contracts/model-port.ts";
import { compatibilityOf } from "./cache/compatibility.ts";
import { latestLength, scratchFile } from "./cache/folder.ts";
import { PromptCache } from "./cache/prompt-cache.ts";
import { StateStore } from "./cache/state-store.ts";
import { Batcher } from "./decoding/batcher.ts";
import { Gate } from "./decoding/gate.ts";
import { Embedder } from "./embedding/embedder.ts";
import { generate } from "./generate.ts";
import { Constraints } from "./grammar/constraints.ts";
import { createContext } from "./loading/context.ts";
import { buildPrompt, type Language } from "./prompt/build-prompt.ts";
import { ChatTemplate } from "./prompt/chat-template.ts";
import { knownStart } from "./prompt/known-start.ts";
import { Vocabulary } from "./prompt/vocabulary.ts";
import type { Calls, Input, Load, Output, Placement, Report, Role } from "./protocol.ts";
import { loadSpeculation } from "./speculation/load-speculation.ts";

export type Service = {
  placement: Placement;
  /** Called before the process ends. */
  save?: () => Promise<void>;
  methods: {
    [Method in keyof Calls]?: (
      input: Input<Method>,
      signal: AbortSignal,
      emit: (chunk: ModelChunk) => void,
    ) => Output<Method> | Promise<Output<Method>>;
  };
};

const ready = (): null => null;

type Start = (model: LlamaModel, order: Load, report: (report: Report) => void) => Promise<Service>;

export const services: Record<Role, Start> = {
  async chat(model, { model: file, settings, cache }, report) {
    const options = { ...settings, scratchFile: () => scratchFile(cache.folder, file.id) };
    const context = await createContext(model, { ...options, likelyTokens: latestLength(cache.folder, file.id) });
    if (!context) throw new InsufficientMemoryError();
    // The library rounds a size up.
    const window = Math.min(context.contextSize, settings.contextSize ?? model.trainContextSize);
    const gate = new Gate();
    const language = languageOf(model);
    const constraints = new Constraints(model.llama, language.template);
    const speculation = await loadSpeculation(context, options);
    const store = new StateStore(cache, file.id, compatibilityOf(context, file.path));
    const batcher = new Batcher(context, new PromptCache(context, store), gate, report);
    const loaded = { ...language, constraints, speculation, batcher, window };
    const embedder = new Embedder(model, { pools: false, window });
    return {
      placement: place(model, window, context.totalSequences),
      save: () => batcher.flush(),
      methods: {
        ready,
        async prepare(request, signal) {
          signal.throwIfAborted();
          const { tokens, settled } = knownStart(request, language, window);
          await batcher.prepare(tokens, settled, request, signal);
          return null;
        },
        clearCache: ({ key }) => batcher.clearCache(key).then(() => null),
        resizeCache({ bytes }) {
          store.resize(bytes);
          return null;
        },
        generate: (request, signal, emit) => generate(loaded, request, emit, signal).then(() => null),
        embed: (request) => gate.pass(() => embedder.embed(request)),
        pause: () => gate.close(),
        resume: () => gate.open(),
      },
    };
  },

  async embedding(model, { settings }) {
    const embedder = new Embedder(model, { pools: true, window: settings.contextSize });
    return {
      placement: place(model, embedder.window, 1),
      methods: { ready, embed: (request) => embedder.embed(request) },
    };
  },

  async counting(model) {
    const language = languageOf(model);
    return {
      placement: place(model, 0, 0),
      methods: {
        countTokens(request) {
          const { encode, warnings } = buildPrompt(request, language);
          return { input_tokens: encode().length, warnings };
        },
      },
    };
  },
};

function languageOf(model: LlamaModel): Language {
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  const vocabulary = new Vocabulary(model, source ?? "");
  return { model, vocabulary, template: new ChatTemplate(source, vocabulary) };
}

function place({ gpuLayers, llama }: LlamaModel, context_size: number, sequences: number): Placement {
  return { device: (gpuLayers > 0 && llama.gpu) || "cpu", context_size, sequences, threads: llama.maxThreads };
}
