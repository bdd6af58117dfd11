import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { spawnWrangler } from "../support/wrangler.ts";

// Cloudflare's limit, uncompressed. Until lately it was 3 MB after gzip on the smallest plan, and that holds too.
const [largestKiB, largestGzippedKiB] = [64 * 1024, 3000];

test("a dry run of the deployment passes, within the size limit and with no binding to a local host", async () => {
  const folder = temporaryFolder();
  const run = spawnWrangler(["deploy", "--dry-run", "--outdir", folder]);
  const [code] = await once(run.child, "close");
  expect(code, run.output).toBe(0);
  expect(run.output).not.toMatch(/env\.HOST /);
  for (const binding of ["SESSIONS", "AGENTS", "JOBS", "ASSETS"]) expect(run.output).toContain(`env.${binding}`);
  const [, whole, gzipped] = /Total Upload: ([\d.]+) KiB \/ gzip: ([\d.]+) KiB/.exec(run.output);
  expect(Number(whole)).toBeLessThan(largestKiB);
  expect(Number(gzipped)).toBeLessThan(largestGzippedKiB);
  expect(readFileSync(join(folder, "worker.js"), "utf8")).toContain("v2/pipeline");
});
