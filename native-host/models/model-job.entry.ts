import { toRoostError } from "../../contracts/errors.ts";
import { inspectGguf } from "./gguf/inspect.ts";
import type { Job, JobMessage, JobResults } from "./job.ts";
import { pullModel } from "./pull/index.ts";

function perform(job: Job): Promise<JobResults[Job["kind"]]> {
  if (job.kind === "inspect") return inspectGguf(job.parts);
  return pullModel({ ...job, env: process.env, onProgress: (progress) => process.send?.({ progress }) });
}

process.once("message", async (job: Job) => {
  const outcome: JobMessage = await perform(job).then(
    (result) => ({ result }),
    (error) => ({ error: toRoostError(error).toJSON() }),
  );
  process.send?.(outcome, () => process.exit());
});
