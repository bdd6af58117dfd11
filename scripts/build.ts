/** Builds `dist/`: everything, or the parts named (`host`, `worker`, `web`). */
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));
// Under any other value that the caller has, Vite bundles React's development build, which runs each effect twice.
process.env.NODE_ENV = "production";

// Each part is imported only when asked for, as wrangler and Vite take seconds to load.
const parts: Record<string, () => Promise<unknown>> = {
  host: async () => (await import("./build/host.ts")).buildHost(),
  worker: async () => (await import("./build/worker.ts")).buildWorker(),
  web: async () => (await import("vite")).build({ configFile: "web/vite.config.ts", logLevel: "warn" }),
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(parts)) {
  const part = parts[name];
  if (!part) throw new Error(`There is no part "${name}". Choose from ${Object.keys(parts).join(", ")}.`);
  await part();
}
