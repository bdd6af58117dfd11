import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

// Otherwise Miniflare asks Cloudflare where this machine is.
process.env.CLOUDFLARE_CF_FETCH_ENABLED = "false";

// No test may see, or answer from, the models that the developer keeps in other programs.
process.env.ROOST_FIND_MODELS = "0";

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };
const waiting = "tests/**/*.waiting.test.ts";
const objects = "tests/objects/*.test.ts";

export default defineConfig({
  test: {
    // Two engines that share the same cores slow each other a hundredfold, so files take turns.
    fileParallelism: false,
    projects: [
      { test: { name: "product", include: ["tests/**/*.test.ts"], exclude: [waiting, objects], ...timeouts } },
      // These only wait, so `npm test` runs them beside the rest.
      { test: { name: "waiting", include: [waiting] } },
      {
        test: { name: "objects", include: [objects], silent: "passed-only" },
        plugins: [
          cloudflareTest({
            wrangler: { configPath: "./wrangler.toml" },
            miniflare: { serviceBindings: { HOST: () => new Response(null, { status: 503 }) } },
          }),
        ],
      },
    ],
  },
});
