/** `npm run bench:terminals`: what a terminal costs, at rest and while `yes` runs with a viewer that never reads. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { terminalRoutes as routes } from "../contracts/terminals.ts";
import { during } from "./latency.ts";
import { treeMemory } from "./process-tree.ts";
import { table } from "./report.ts";
import { withScriptedRoost } from "./servers/scripted.ts";

process.env.SHELL = "/bin/sh";

await withScriptedRoost(
  (_request, response) => response.end(),
  async (client, home) => {
    const { pid } = JSON.parse(readFileSync(join(home, "server.json"), "utf8")) as { pid: number };
    const rows: (string | number)[][] = [];
    async function measure(name: string, seconds: number): Promise<void> {
      const row = await during(() => client.call(routes.list, {}), name, sleep(seconds * 1000));
      rows.push([...row, treeMemory(pid).megabytes.toFixed(0)]);
    }

    await measure("No terminal", 5);
    const { id } = await client.call(routes.create, { body: { folder: home } });
    const reader = client.attach(id, async () => {});
    const stalled = client.attach(id, () => new Promise(() => {}));
    await measure("One, at its prompt", 5);
    reader.send(new TextEncoder().encode("yes\r"));
    for (const span of ["0 to 20", "20 to 40", "40 to 60"]) await measure(`\`yes\`, ${span} s`, 20);
    for (const viewer of [reader, stalled]) viewer.close();
    await client.call(routes.close, { params: { id }, query: { force: true } });
    await measure("Closed", 5);
    console.log(table(["", "Requests", "Median, ms", "p99, ms", "Longest, ms", "Memory, MB"], rows));
  },
);
