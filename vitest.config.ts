import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Two engines that share the same cores slow each other a hundredfold, so files take turns.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    include: ["tests/**/*.test.ts"],
  },
});
