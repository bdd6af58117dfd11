import type { PullProgress } from "../../../contracts/chat/ollama-models.ts";
import { invalidField, RoostError, toRoostError } from "../../../contracts/errors.ts";
import type { Download } from "../../../contracts/local-models.ts";
import { digest } from "../../../core/ids.ts";
import { type Call, holdsScope } from "../../../platform/http/endpoint.ts";
import { findNamed } from "../choose-model.ts";

/** Starts a download, which goes on if the client leaves. Apps pull before each use, so a model that is here is a success. */
export async function startPull(
  { platform, caller, signal }: Pick<Call, "platform" | "caller" | "signal">,
  name: string,
): Promise<AsyncIterable<PullProgress>> {
  const here = await findNamed(platform, name).catch((error: unknown) => {
    if (!["model_not_found", "model_downloading"].includes(toRoostError(error).code)) throw error;
  });
  if (here) return report([]);
  if (!name.includes("/")) {
    throw invalidField(
      "model",
      `Roost does not pull from Ollama's library. Name "${name}" by a Hugging Face repository, as in hf.co/Qwen/Qwen3-8B-GGUF.`,
    );
  }
  if (!holdsScope(caller, "manage-models")) {
    // Not a 401, which Ollama's own command takes for a request to sign in to its cloud.
    throw new RoostError(
      "forbidden",
      `${name} is not here, and pulling needs a key with the manage-models scope. Run \`roost pull\`, or send one.`,
    );
  }
  const { models } = platform.host;
  return report(models.followDownload({ id: (await models.pull({ source: name })).id }, signal));
}

async function* report(downloads: AsyncIterable<Download> | Download[]): AsyncGenerator<PullProgress> {
  yield { status: "pulling manifest" };
  for await (const { source, state, completed_bytes: completed, total_bytes: total, error } of downloads) {
    if (state === "cancelled") throw new RoostError("conflict", "The download was cancelled. Pull again to resume it.");
    if (error) throw RoostError.fromJSON(error);
    if (state === "verifying") yield { status: "verifying sha256 digest" };
    if (state === "converting") yield { status: "converting model" };
    if (state !== "downloading") continue;
    // Clients keep one progress bar for each digest.
    const hash = await digest(source);
    yield { status: `pulling ${hash.slice(0, 12)}`, digest: `sha256:${hash}`, total, completed };
  }
  yield { status: "success" };
}
