import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watcherRoutes as routes } from "../../../contracts/watchers.ts";
import { fault, ok, type Verdict, warning } from "../check.ts";
import { type Scratch, within } from "./scratch.ts";

const patienceMs = 10_000;

export async function tryFileEvents({ client, folder: outer }: Scratch): Promise<Verdict> {
  const folder = join(outer, "watched");
  await mkdir(join(folder, "inner"), { recursive: true });
  // Its run fails at once for want of a model. That it begins is what counts.
  const body = {
    name: "Trial",
    instructions: "None.",
    model: "none/none",
    folder,
    recursive: true,
    responsiveness: "fast" as const,
  };
  const params = { id: (await client.call(routes.create, { body })).id };
  // A new watcher looks once by itself, which must not pass for an event.
  await sleep(1500);
  const began = Date.now();
  await writeFile(join(folder, "inner", "new.txt"), "New");
  const run = await within(patienceMs, async () => (await client.call(routes.runs, { params, query: {} })).data[0]);
  const { notice } = await client.call(routes.show, { params });
  if (notice) return warning(notice, "Watchers work, but late.");
  if (run) return ok(`A new file in a subfolder started a run in ${Date.parse(run.due_at) - began} ms`);
  return fault(
    `A new file started no run in ${patienceMs / 1000} seconds.`,
    "Restart the machine. On a Mac, check that fseventsd runs.",
  );
}
