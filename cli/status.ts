import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import { describeMicrophone } from "../client/desktop-wording.ts";
import { desktopRoutes } from "../contracts/desktop.ts";
import { RoostError } from "../contracts/errors.ts";
import { systemRoutes } from "../contracts/system.ts";
import { connect } from "./connection.ts";
import type { Machine } from "./machine.ts";
import type { Output } from "./output.ts";

/** As for an init script. */
export const notRunningExitCode = 3;
const stopPatienceMs = 15_000;

/** On one line, as a status bar reads it. */
function print({ json }: Output, value: object, text: string): void {
  console.log(json ? JSON.stringify(value) : text);
}

/** False if none was running. */
export async function stopServer(machine: Machine): Promise<boolean> {
  const server = machine.server();
  if (!server) return false;
  if (!server.pid) throw new RoostError("invalid_request", "This stops only a Roost on this machine. Unset ROOST_URL.");
  // The lock is held, so the pid is the server's. A signal reaches it even while workerd is down.
  process.kill(server.pid, "SIGTERM");
  for (const deadline = Date.now() + stopPatienceMs; machine.isLocked(); await sleep(50)) {
    if (Date.now() > deadline)
      throw new RoostError("unavailable", `Roost did not stop. \`kill -9 ${server.pid}\` ends it, and loses nothing.`);
  }
  return true;
}

export function addStatusCommands(program: Command, machine: Machine): void {
  const { home, version } = machine;
  program
    .command("status")
    .description(`say whether Roost is running; exits with ${notRunningExitCode} if not`)
    .option("--json", "print JSON")
    .addOption(new Option("--swiftbar", "print a SwiftBar plugin's menu").conflicts(["json", "waybar"]))
    .addOption(new Option("--waybar", "print the JSON of a Waybar module").conflicts("json"))
    .action(async (output: Output & { swiftbar?: boolean; waybar?: boolean }) => {
      // A bar takes any other exit code than 0 to mean that the command is broken.
      if (output.swiftbar) return console.log(await (await import("./desktop/bars.ts")).forSwiftBar(machine));
      if (output.waybar) return console.log(await (await import("./desktop/bars.ts")).forWaybar(machine));
      const server = machine.server();
      if (!server) {
        process.exitCode = notRunningExitCode;
        return print(
          output,
          { running: false, home },
          `Roost is not running on ${home}. Start it with \`roost serve\`.`,
        );
      }
      const { url, pid } = server;
      const client = connect(machine);
      const health = await client.call(systemRoutes.health, {});
      // A server from before an update has no such route.
      const desktop = await client.call(desktopRoutes.state, {}).catch(() => undefined);
      const microphone = desktop && describeMicrophone(desktop);
      const loaded = health.resident_models.map((model) => `${model.id} on ${model.device}`).join(", ") || "none";
      const place = pid ? ` (pid ${pid})\nHome: ${home}` : "";
      const text = `Roost ${health.version} is ${health.status} at ${url}${place}\nLoaded models: ${loaded}`;
      print(
        output,
        { running: true, url, pid, home, ...health, desktop },
        microphone ? `${text}\nMicrophone: ${microphone}` : text,
      );
    });

  program
    .command("stop")
    .description("stop the server; unfinished turns go on at the next start")
    .option("--json", "print JSON")
    .action(async (output: Output) => {
      const stopped = await stopServer(machine);
      print(output, { stopped }, stopped ? "Roost has stopped." : `Roost is not running on ${home}.`);
    });

  program
    .command("version")
    .description("print the version")
    .option("--json", "print JSON")
    .action((output: Output) => print(output, { version }, version));
}
