import { once } from "node:events";
import type { Action, Sight } from "../../../contracts/host/computer.ts";
import { type DriverProcess, startDriver } from "../../computer/driver-process.ts";
import { onMac } from "../../computer/programs.ts";
import { runProgram } from "../../processes/run-program.ts";
import { spawnTethered } from "../../processes/tether.ts";
import { fault, ok, type Verdict, warning } from "../check.ts";
import { type Scratch, within } from "./scratch.ts";

const run = { session_id: "doctor", agent_id: "doctor", allowed_private: [], allowed_apps: [] };

/** A harmless application, the button to press in it, and how it then looks. */
const subject = onMac
  ? {
      app: "Calculator",
      command: ["/System/Applications/Calculator.app/Contents/MacOS/Calculator"],
      button: /\b(7|seven)\b/i,
    }
  : {
      app: "Doctor's trial",
      command: [
        "zenity",
        "--info",
        "--title=Doctor's trial",
        "--text=Roost presses this itself.",
        "--ok-label=Proceed",
      ],
      button: /Proceed/,
    };

async function act(driver: DriverProcess, action: Action): Promise<Sight> {
  const judged = await driver.call("inspect", { run, action });
  return driver.call("act", { run, action, judged, room: 8000 });
}

async function press(driver: DriverProcess, ended: Promise<unknown>): Promise<Verdict> {
  const fix = "Run `roost computer check`.";
  const listed = await within(15_000, async () =>
    (await driver.call("apps")).find(({ place, window }) => [place.name, window].includes(subject.app)),
  );
  if (!listed) return fault(`The window of ${subject.app} was not found.`, fix);
  const { text } = await act(driver, { verb: "look", app: listed.place.name, skip: 0 });
  const line = text.split("\n").find((one) => /button/i.test(one) && subject.button.test(one.replace(/\[\d+\]/, "")));
  if (!line) return fault(`Its button is not in what was read of ${subject.app}.`, fix);
  const after = await act(driver, { verb: "click", element: Number(/\[(\d+)\]/.exec(line)?.[1]) });
  const pressed = onMac
    ? !after.doubt && after.text.includes("7")
    : await Promise.race([ended.then(() => true), within(3000, () => undefined)]);
  return pressed
    ? ok(`A window of ${listed.place.name} was read, and its button pressed`)
    : fault("Pressing a button had no effect.", fix);
}

export async function tryAccessibility({ home }: Scratch, env: NodeJS.ProcessEnv): Promise<Verdict> {
  const driver = startDriver(home, env, async () => []);
  const hung = setTimeout(driver.stop, 60_000);
  try {
    const lacking = (await driver.call("readiness")).find(
      ({ name, ready }) => !ready && ["Desktop", "Accessibility"].includes(name),
    );
    if (lacking) return warning(`Not tried. ${lacking.detail}`, lacking.fix ?? "");
    const [program = "", ...args] = subject.command;
    const shows = onMac || (await runProgram(program, "--version").catch(() => ""));
    if (!shows) return warning("Not tried, since it shows a dialog with zenity.", "Install zenity.");
    const child = spawnTethered(program, args, { env, stdio: ["ignore", "ignore", "ignore"] });
    return await press(driver, once(child, "exit")).finally(() => child.kill());
  } finally {
    clearTimeout(hung);
    await driver.stop();
  }
}
