import { join } from "node:path";
import { z } from "zod";
import { editionSearch, modelName } from "../names.ts";
import { unfinished } from "./repository.ts";
import { type Candidate, readIfSound, type Skip, type Store } from "./store.ts";
import { filesUnder, namesIn } from "./walk.ts";

const manifest = z.object({
  layers: z.array(z.object({ mediaType: z.string(), digest: z.string().regex(/^sha256[:-][0-9a-f]{64}$/) })).nullish(),
});

/** Ollama's store: `manifests/HOST/NAMESPACE/NAME/TAG` lists layers, which lie in `blobs` under their digests. */
export const ollama: Store = {
  program: "ollama",
  async folders(home, env) {
    if (env.OLLAMA_MODELS) return [env.OLLAMA_MODELS];
    // On Linux its installer runs it as a user of its own.
    return [
      join(home, ".ollama/models"),
      ...(process.platform === "linux" ? ["/usr/share/ollama/.ollama/models"] : []),
    ];
  },
  async read(root) {
    const paths = (await filesUnder(join(root, "manifests"), 3)).filter((path) => path.split("/").length === 4);
    const read = await Promise.all(paths.map((path) => readManifest(root, path)));
    return {
      candidates: read.filter((item) => "parts" in item),
      async skipped() {
        const partial = (await namesIn(join(root, "blobs"))).filter((name) => name.endsWith("-partial"));
        const arriving = partial.map((name) => ({
          name: name.slice(0, 19),
          path: join(root, "blobs", name),
          ...unfinished,
        }));
        return [...read.filter((item) => "reason" in item), ...arriving];
      },
    };
  },
};

async function readManifest(root: string, relative: string): Promise<Candidate | Skip> {
  const label = relative.replace(/^registry\.ollama\.ai\/(library\/)?/, "").replace(/\/([^/]+)$/, ":$1");
  const path = join(root, "manifests", relative);
  const skip = (reason: Skip["reason"], message: string): Skip => ({ name: label, path, reason, message });
  const declared = await readIfSound(path, manifest);
  if (!declared) return skip("unusable", "Its manifest cannot be read.");
  const blobs = (type: string): string[] =>
    (declared.layers ?? [])
      .filter(({ mediaType }) => mediaType === `application/vnd.ollama.image.${type}`)
      .map(({ digest }) => join(root, "blobs", digest.replace(":", "-")));

  if (blobs("tensor").length > 0) {
    const gguf_search = editionSearch(label.replace(/:latest$/, ""));
    return { ...skip("mlx", "It is stored for Ollama's MLX engine, and Roost runs GGUF."), gguf_search };
  }
  if (blobs("adapter").length > 0) return skip("adapter", "It needs a LoRA adapter, which Roost does not apply.");
  const parts = blobs("model");
  if (parts.length === 0) return skip("remote", "It runs in the cloud, and has no weights here.");
  if (parts.length > 1) return skip("unusable", "Its weights are split into parts that only Ollama can join.");
  return { label, name: modelName(relative.split("/")[2] as string), parts, alias: label.toLowerCase() };
}
