import { once } from "node:events";
import { type ErrorDetail, RoostError } from "../../contracts/errors.ts";
import type { HubModel, HubRepository } from "../../contracts/local-models.ts";
import { packageFile } from "../installation.ts";
import { spawnTethered } from "../processes/tether.ts";
import type { Inspection } from "./catalog/inspections.ts";
import type { Progress } from "./pull/progress.ts";

export type Job =
  | { kind: "inspect"; parts: string[] }
  | { kind: "inspect-found"; parts: string[] }
  | { kind: "pull"; source: string; folder: string }
  | { kind: "search"; query: string; limit: number }
  | { kind: "listing"; repository: string; memory: number };
export type JobResults = {
  inspect: Inspection;
  "inspect-found": Inspection;
  pull: string;
  search: HubModel[];
  listing: HubRepository;
};
export type JobMessage = { progress: Progress } | { result: JobResults[Job["kind"]] } | { error: ErrorDetail };

/**
 * Runs a job in a process of its own, which keeps hashing and parsing off the host's thread and gives all their memory
 * back. Aborting kills it: jobs are written to survive that at any point.
 */
export async function runJob<Given extends Job>(
  job: Given,
  { env, signal, onProgress }: { env: NodeJS.ProcessEnv; signal: AbortSignal; onProgress?(progress: Progress): void },
): Promise<JobResults[Given["kind"]]> {
  signal.throwIfAborted();
  const child = spawnTethered(process.execPath, [packageFile("dist", "model-job.js")], {
    env: { NODE_USE_ENV_PROXY: "1", ...env },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let outcome: JobMessage | undefined;
  let errorOutput = "";
  child.stderr?.on("data", (text) => {
    errorOutput = (errorOutput + text).slice(-600);
  });
  child.on("message", (message: JobMessage) => {
    if ("progress" in message) onProgress?.(message.progress);
    else outcome = message;
  });
  child.send(job, () => {});
  const kill = (): void => void child.kill("SIGKILL");
  signal.addEventListener("abort", kill);
  const [code, endedBy] = await once(child, "close").finally(() => signal.removeEventListener("abort", kill));

  if (outcome && "result" in outcome) return outcome.result as JobResults[Given["kind"]];
  signal.throwIfAborted();
  if (outcome && "error" in outcome) throw RoostError.fromJSON(outcome.error);
  throw new RoostError(
    "internal",
    `The model ${job.kind} stopped (${endedBy ?? code}). Try again. ${errorOutput}`.trim(),
  );
}
