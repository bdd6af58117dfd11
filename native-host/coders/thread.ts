/** Opens the thread that a chat is bound to, or its first. */
import type * as acp from "@agentclientprotocol/sdk";
import { coderTrouble } from "../../contracts/coders.ts";
import type { RoostError } from "../../contracts/errors.ts";
import { type Connection, coderFailed, wantsSignIn } from "./connection.ts";
import type { Binding } from "./journal.ts";

export const cannotResume = (name: string, why: string): RoostError =>
  coderFailed(
    `This chat's thread with ${name} cannot be resumed, so nothing was sent. ${why} Try again, or start a new thread, which is handed the conversation so far.`,
    coderTrouble.thread,
  );

export const resumes = ({ agentCapabilities: can }: acp.InitializeResponse): boolean =>
  Boolean(can?.sessionCapabilities?.resume || can?.loadSession);

function serversFor({ launch: { mcp, name } }: Connection, hello: acp.InitializeResponse): acp.McpServer[] {
  if (!mcp) return [];
  if (!hello.agentCapabilities?.mcpCapabilities?.http)
    throw coderFailed(`${name} takes no MCP server over HTTP. Turn off its use of Roost's tools.`);
  return [
    { type: "http", name: "roost", url: mcp.url, headers: [{ name: "Authorization", value: `Bearer ${mcp.key}` }] },
  ];
}

/** A thread remembers its mode and its model, which may no longer be those that are wanted. */
async function configure(connection: Connection, sessionId: string, options: acp.SessionConfigOption[]): Promise<void> {
  const { mode: modeId, model: value } = connection.launch;
  if (modeId) await connection.inTime(connection.agent.request("session/set_mode", { sessionId, modeId }));
  const option = options.find(({ category }) => category === "model");
  if (!value || !option || option.currentValue === value) return;
  await connection.inTime(
    connection.agent.request("session/set_config_option", { sessionId, configId: option.id, value }),
  );
}

export async function openThread(
  connection: Connection,
  hello: acp.InitializeResponse,
  cwd: string,
  binding: Binding | undefined,
): Promise<string> {
  const { agent, launch } = connection;
  const place: acp.NewSessionRequest = { cwd, mcpServers: serversFor(connection, hello), _meta: launch.meta };
  if (!binding) {
    const { sessionId, configOptions } = await connection.inTime(agent.request("session/new", place));
    await configure(connection, sessionId, configOptions ?? []);
    return sessionId;
  }
  if (!resumes(hello)) throw cannotResume(launch.name, "It keeps no thread once its process has ended.");
  const sessionId = binding.thread;
  // A load tells the whole history again, which nobody listens to.
  const method = hello.agentCapabilities?.sessionCapabilities?.resume ? "session/resume" : "session/load";
  const resumed = await connection
    .inTime(agent.request(method, { ...place, sessionId }))
    .catch(async (thrown: unknown) => {
      throw wantsSignIn(thrown) ? thrown : cannotResume(launch.name, (await connection.explain(thrown)).message);
    });
  await configure(connection, sessionId, resumed?.configOptions ?? []);
  return sessionId;
}
