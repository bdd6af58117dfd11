import { availableParallelism } from "node:os";
import { getLlama, type Llama, LlamaLogLevel, type LlamaOptions } from "node-llama-cpp";

const softwareDevice = /llvmpipe|lavapipe|swiftshader/i;

/** Metal, CUDA or Vulkan where one is present, and otherwise the CPU. Only prebuilt binaries are ever used. */
export async function openDevice(threads: number | undefined, onError: (line: string) => void): Promise<Llama> {
  const options: LlamaOptions = {
    build: "never",
    skipDownload: true,
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger: (_level, line) => onError(line.trim()),
  };
  let llama = await getLlama(options);
  if (llama.gpu === "vulkan" && (await llama.getGpuDeviceNames()).every((name) => softwareDevice.test(name))) {
    await llama.dispose();
    llama = await getLlama({ ...options, gpu: false });
  }
  // llama.cpp counts physical cores; Node counts what affinity and a cgroup's quota leave to this process.
  llama.maxThreads = threads ?? Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
  return llama;
}
