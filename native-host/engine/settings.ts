import { RoostError } from "../../contracts/errors.ts";

export type EngineSettings = {
  threads?: number;
  contextSize?: number;
  keyBits?: number;
  draftModelPath?: string;
  speculates?: boolean;
};

export function readSettings(env: NodeJS.ProcessEnv): EngineSettings {
  return {
    threads: readCount(env, "ROOST_THREADS"),
    contextSize: readCount(env, "ROOST_CONTEXT_SIZE"),
    keyBits: readCount(env, "ROOST_KEY_BITS"),
    speculates: env.ROOST_SPECULATION?.trim() !== "0",
  };
}

function readCount(env: NodeJS.ProcessEnv, name: string): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new RoostError("invalid_request", `${name} is "${text}". Set it to a whole number above 0, or unset it.`);
}

const inheritedVariable = /^(PATH|HOME|TMPDIR|(DY)?LD_LIBRARY_PATH|(CUDA|GGML|VK)_\w+)$/;

/** The engine parses files from strangers, so it gets what finds a GPU and none of the owner's keys. */
export function childEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => inheritedVariable.test(name))),
    // Each pool thread that runs a batch keeps its own team of compute threads, and the teams fight for cores.
    UV_THREADPOOL_SIZE: "1",
  };
}
