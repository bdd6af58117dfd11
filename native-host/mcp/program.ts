/** Starts a server's program: on this machine, or in an agent's sandbox. */
import { spawn } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { concealed, homeInside, type McpSetup, secretName, whatRuns } from "../../contracts/mcp-setup.ts";
import { commandEnvironment, type Environment, findProgram } from "../commands/environment.ts";
import { TreeGuard } from "../commands/tree/guard.ts";
import { markVariable } from "../commands/tree/members.ts";
import type { Running } from "../commands/tree/running.ts";
import { Fault, messageOf } from "./fault.ts";
import type { Surroundings } from "./surroundings.ts";

export interface Program extends Pick<Running, "stdin" | "stdout" | "stderr"> {
  /** A sentence on how it ended. */
  ended: Promise<string>;
  /** Ends all that is left of it once it has had its `farewell`. */
  end(farewell: () => Promise<unknown>): Promise<void>;
}

const sources: Record<string, string> = { npx: "Node.js", node: "Node.js", uvx: "uv", uv: "uv", docker: "Docker" };

const withHome = (path: string, home = homedir()): string => path.replace(/^~(?=$|\/)/, () => home);

/** A root is a folder of the owner's, wherever the server runs. */
export const rootPath = (root: string): string => resolve(homedir(), withHome(root.replace(homeInside, "~")));

/** A server gets the keys that it was given, and not those that Roost happened to be started with. */
function environmentFor(own: Environment, given: McpSetup["env"]): Environment {
  const harmless = ([name]: [string, unknown]): boolean =>
    !secretName.test(name) || ["SSH_AUTH_SOCK", "XAUTHORITY"].includes(name);
  return { ...Object.fromEntries(Object.entries(commandEnvironment(own)).filter(harmless)), ...given };
}

function programOf(command: string, env: Environment, cwd: string): string {
  const path = command.includes("/") && resolve(cwd, withHome(command));
  const found = findProgram(path || command, env, cwd);
  if (found) return found;
  if (path && existsSync(path)) throw new Fault(`${path} is not a program. Make it executable, or name what runs it.`);
  const advice = / /.test(command)
    ? "Give the program alone as the command, and the rest as arguments."
    : path
      ? "Check the path."
      : `Install ${sources[command] ?? "it"}, or give its whole path.`;
  throw new Fault(`The command "${command}" was not found. ${advice}`);
}

export function startHere(
  { command = "", args = [], cwd: folder = "~", env: given }: Pick<McpSetup, "command" | "args" | "cwd" | "env">,
  own: Environment,
): Program {
  const cwd = resolve(homedir(), withHome(folder));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Fault(`There is no folder ${cwd} to run it in.`);
  const env = environmentFor(own, given);
  const [program, words] = [programOf(command, env, cwd), args.map((word) => withHome(word))];
  const ended = Promise.withResolvers<string>();
  const guard = new TreeGuard(
    (mark) => spawn(program, words, { cwd, env: { ...env, PWD: cwd, [markVariable]: mark }, detached: true }),
    (error) => ended.resolve(`It could not be started: ${error.message}.`),
  );
  const { stdin, stdout, stderr } = guard.leader;
  guard.leader.once("exit", (code, signal) =>
    ended.resolve(`It ${signal ? `was ended by ${signal}` : `exited with code ${code}`}.`),
  );
  async function end(farewell: () => Promise<unknown>): Promise<void> {
    // A child that has left the session and dropped the mark is known only while its parent lives.
    guard.members.list();
    await farewell();
    await guard.end();
  }
  return { stdin, stdout, stderr, ended: ended.promise, end };
}

async function startInside(setup: McpSetup, agent: string, { sandboxes }: Surroundings): Promise<Program> {
  const { command = "", args = [], cwd = "~", env = {}, roots: [root] = [] } = setup;
  const { boxes } = await sandboxes();
  const { home } = await boxes.enter({ agent, lent: null }, { own: true });
  const filled = (text: string): string => text.replaceAll(homeInside, () => home);
  const { start } = await boxes.enter(
    { agent, lent: root ? rootPath(root) : null },
    {
      env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)])),
      label: { command: `MCP server: ${whatRuns(concealed(setup))}`, session_id: null },
    },
  );
  const words = [cwd, command, ...args].map((word) => withHome(filled(word), home));
  const job = start(["bash", "--norc", "-c", 'cd && cd -- "$1" && shift && exec -- "$@"', "sandbox", ...words]);
  return {
    stdin: job.stdin,
    stdout: job.stdout,
    stderr: job.stderr,
    ended: job.exited.then((code) => job.fault ?? `It exited with code ${code}, in the sandbox.`),
    end: (farewell) => farewell().then(() => job.end()),
  };
}

export async function startProgram(setup: McpSetup, around: Surroundings): Promise<Program> {
  if (!setup.sandbox) return startHere(setup, around.env);
  return startInside(setup, setup.sandbox, around).catch((thrown: unknown) => {
    throw new Fault(messageOf(thrown));
  });
}
