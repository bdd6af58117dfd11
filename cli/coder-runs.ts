import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { RoostClient } from "../client/index.ts";
import { type CoderRun, type NewCoderRun, coderRunRoutes as routes } from "../contracts/coders.ts";
import { RoostError } from "../contracts/errors.ts";
import { fileRoutes } from "../contracts/files.ts";
import { columns, localTime, type Output, oneLine, printable, type Told } from "./output.ts";
import { type Subcommands, wholeNumber } from "./subcommands.ts";

const pollMs = 500;

interface RunOptions extends Output, Pick<NewCoderRun, "model" | "approval"> {
  timeout?: number;
  save?: string;
  detach?: boolean;
}

function told(run: CoderRun): Told {
  const { id, status, reason, result, manifest, expires_at } = run;
  const files = [
    ...(manifest?.files ?? []).map(({ path, bytes }) => [oneLine(path), `${bytes} bytes`]),
    ...(manifest?.left_out ?? []).map((one) => [oneLine(one.path), `left out. ${one.reason}`]),
  ];
  const parts = [
    `${id}: ${status}`,
    reason,
    result,
    files[0] && columns(files),
    expires_at && `Kept until ${localTime(expires_at)}.`,
  ];
  return { value: run, text: printable(parts.filter(Boolean).join("\n\n")) };
}

async function save(client: RoostClient, { session_id, manifest }: CoderRun, folder: string): Promise<void> {
  if (!manifest) throw new RoostError("conflict", "This run has not ended. Wait for it, or cancel it.");
  const taken = manifest.files.find(({ path }) => existsSync(join(folder, path)));
  if (taken) throw new RoostError("conflict", `${oneLine(join(folder, taken.path))} exists. Name another folder.`);
  for (const { path, id } of manifest.files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(
      join(folder, path),
      (await client.download(fileRoutes.blob, { params: { id: session_id, blob: id } })) ?? "",
    );
  }
}

async function untilEnded(client: RoostClient, started: CoderRun): Promise<CoderRun> {
  let run = started;
  console.error(`Started ${run.id}.`);
  while (!run.finished_at) {
    await sleep(pollMs);
    const { status } = run;
    run = await client.call(routes.show, { params: { id: run.id } });
    if (run.status === "waiting" && status !== "waiting")
      console.error("It waits for you. See `roost approvals`, or the inbox.");
  }
  return run;
}

export function addRunCommands({ add, tell }: Subcommands): void {
  add("run", "have one work in a fresh, empty folder, and list the files that it made")
    .argument("<id>")
    .argument("<instructions>")
    .option("-m, --model <model>", "for one that uses Roost's models")
    .option("--approval <level>", "ask, auto or full")
    .option("--timeout <seconds>", "stop it after this long", wholeNumber)
    .option("--save <folder>", "copy its files there")
    .option("--detach", "do not wait for it")
    .action((coder: string, instructions: string, options: RunOptions) =>
      tell(options, async (client) => {
        const { model, approval, timeout: timeout_seconds } = options;
        const started = await client.call(routes.create, {
          body: { coder, instructions, model, approval, timeout_seconds },
        });
        if (options.detach) return told(started);
        const run = await untilEnded(client, started);
        if (options.save) await save(client, run, options.save);
        if (run.status !== "succeeded") process.exitCode = 1;
        return told(run);
      }),
    );
  add("runs", "list isolated runs, or show one")
    .argument("[run]")
    .option("--save <folder>", "copy its files there")
    .action((id: string | undefined, options: RunOptions) =>
      tell(options, async (client) => {
        if (id) {
          const run = await client.call(routes.show, { params: { id } });
          if (options.save) await save(client, run, options.save);
          return told(run);
        }
        const { data } = await client.call(routes.list, {});
        const rows = data.map((run) => [run.id, run.coder, run.status, oneLine(run.instructions, 60)]);
        return { value: data, text: rows[0] ? columns(rows) : "There are no runs." };
      }),
    );
  add("cancel", "stop an isolated run")
    .argument("<run>")
    .action((id: string, options: Output) =>
      tell(options, async (client) => ({
        value: await client.call(routes.cancel, { params: { id } }),
        text: "Stopping it.",
      })),
    );
}
