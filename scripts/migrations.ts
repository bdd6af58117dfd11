/** Writes a numbered migration for each store whose tables have changed: `npm run migrations -- what_changed`. */
import { execFileSync } from "node:child_process";

const name = process.argv[2];
if (!name) throw new Error("Name the change: npm run migrations -- add_schedules");

const stores = {
  database: ["--schema=functions/*/tables.ts"],
  session: ["--schema=durable-objects/{session,storage}/tables.ts", "--driver=durable-sqlite"],
  agent: ["--schema=durable-objects/{agent,storage}/tables.ts", "--driver=durable-sqlite"],
  jobs: ["--schema=durable-objects/jobs/tables.ts", "--driver=durable-sqlite"],
};

for (const [store, options] of Object.entries(stores)) {
  const common = ["generate", "--dialect=sqlite", `--name=${name}`, `--out=migrations/${store}`];
  execFileSync("drizzle-kit", [...common, ...options], { stdio: "inherit" });
}
