import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { agentRoutes } from "../../../contracts/agents.ts";
import { sandboxRoutes } from "../../../contracts/sandbox.ts";
import { fault, ok, type Verdict } from "../check.ts";
import type { Scratch } from "./scratch.ts";

export async function trySandbox({ client, url, home, folder }: Scratch): Promise<Verdict> {
  const params = { id: (await client.call(agentRoutes.create, { body: { name: "Trial", sandbox: true } })).id };
  async function succeeds(script: string, ...args: string[]): Promise<boolean> {
    const body = { argv: ["bash", "-c", script, "trial", ...args] };
    const events = await Array.fromAsync(client.stream(sandboxRoutes.exec, { params, body }));
    return events.some((event) => "exit_code" in event && event.exit_code === 0);
  }
  const fix = "Leave agents' sandboxes off on this machine, or use the virtual machine.";
  if (!(await succeeds('echo kept > ~/note && [ "$(cat ~/note)" = kept ]')))
    return fault("A command cannot write in its own home.", fix);

  const [yours, planted] = [join(folder, "yours.txt"), join(folder, "planted.txt")];
  await writeFile(yours, "Yours");
  await succeeds('mkdir -p "$(dirname "$1")"; echo planted > "$1"', planted);
  const escapes = [
    (await succeeds('cat "$1"', home.token)) && "read Roost's token",
    (await succeeds('cat "$1"', yours)) && "read a file of yours",
    existsSync(planted) && "wrote outside its home",
    (await succeeds('exec 3<>"/dev/tcp/127.0.0.1/$1"', new URL(url).port)) && "reached Roost's port",
  ].filter(Boolean);
  if (escapes[0]) return fault(`A command ${escapes.join(", ")}.`, fix);
  return ok("A command works in its home, and cannot read or write outside it or reach Roost's port");
}
