import { globSync } from "node:fs";
import { basename } from "node:path";
import { context } from "esbuild";

/** Bundles the command, and each `*.entry.ts` that the host starts as a process or thread of its own. */
export async function buildHost({ watch = false } = {}): Promise<void> {
  const entries = globSync(["bin/*.entry.ts", "native-host/**/*.entry.ts"]);
  const bundler = await context({
    entryPoints: entries.map((path) => ({ in: path, out: basename(path, ".entry.ts") })),
    outdir: "dist",
    bundle: true,
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    format: "esm",
    platform: "node",
    target: "node24",
    packages: "external",
    logLevel: "warning",
  });
  await bundler.rebuild();
  await (watch ? bundler.watch() : bundler.dispose());
}
