/** The folders of other model managers, laid out as they lay them out. */
import { createHash } from "node:crypto";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { writeFiles } from "./tiny-models.ts";

const sha256 = (content) => createHash("sha256").update(content).digest("hex");

/** With OLLAMA_MODELS set, the machine's own Ollama service is out of sight too. */
export const environmentOf = (home) => ({
  HOME: home,
  OLLAMA_MODELS: join(home, ".ollama/models"),
  ROOST_FIND_MODELS: "1",
  ...Object.fromEntries(
    ["HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"].map((name) => [name, ""]),
  ),
});

export function addToOllama(home, path, layers) {
  const listed = Object.entries(layers).map(([type, content]) => {
    writeFiles(join(home, ".ollama/models/blobs"), { [`sha256-${sha256(content)}`]: content });
    return {
      mediaType: `application/vnd.ollama.image.${type}`,
      digest: `sha256:${sha256(content)}`,
      size: content.length,
    };
  });
  const full = path.split("/").length === 2 ? `registry.ollama.ai/library/${path}` : path;
  writeFiles(join(home, ".ollama/models/manifests"), { [full]: JSON.stringify({ schemaVersion: 2, layers: listed }) });
}

export function addToHubCache(cache, repository, files, commit = "c0ffee") {
  const root = writeFiles(join(cache, `models--${repository.replace("/", "--")}`), { "refs/main": commit });
  for (const [name, content] of Object.entries(files)) {
    const link = join(root, "snapshots", commit, name);
    writeFiles(root, { [`blobs/${sha256(content)}`]: content });
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(relative(dirname(link), join(root, "blobs", sha256(content))), link);
  }
  return root;
}
