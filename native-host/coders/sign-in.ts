/** Asks an agent what it offers, and has it sign in. Each takes a process of its own, which opens no thread. */
import { PassThrough } from "node:stream";
import type * as acp from "@agentclientprotocol/sdk";
import type { CoderCheck, SignInNews } from "../../contracts/coders.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { Launch } from "../../contracts/host/coders.ts";
import { Connection, coderFailed, deaf, wantsSignIn } from "./connection.ts";
import { type Surroundings, startOf } from "./surroundings.ts";
import { resumes } from "./thread.ts";

async function visit<Value>(
  { env, redact, record }: Surroundings,
  launch: Launch,
  signal: AbortSignal | undefined,
  use: (hello: acp.InitializeResponse, connection: Connection) => Promise<Value>,
): Promise<Value> {
  await record(startOf(launch));
  signal?.throwIfAborted();
  const connection = new Connection(launch, "~", env, redact);
  signal?.addEventListener("abort", () => void connection.end());
  try {
    return await use(await connection.greet(), connection);
  } catch (thrown) {
    throw await connection.explain(thrown);
  } finally {
    await connection.end();
  }
}

const needsTerminal = (method: acp.AuthMethod): method is acp.AuthMethodTerminal & { type: "terminal" } =>
  "type" in method && method.type === "terminal";

export function check(around: Surroundings, launch: Launch, signal?: AbortSignal): Promise<CoderCheck> {
  return visit(around, launch, signal, async (hello) => ({
    version: hello.agentInfo?.version ?? null,
    resumes: resumes(hello),
    sign_in: (hello.authMethods ?? []).map((method) => ({
      id: method.id,
      name: method.name,
      description: method.description ?? null,
      terminal: needsTerminal(method)
        ? { command: [launch.command, ...launch.args, ...(method.args ?? [])], env: method.env ?? {} }
        : null,
    })),
  }));
}

export function signIn(
  around: Surroundings,
  launch: Launch,
  methodId: string,
  signal?: AbortSignal,
): AsyncIterable<SignInNews> {
  const news = new PassThrough({ objectMode: true });
  visit(around, launch, signal, async ({ authMethods = [] }, connection) => {
    const method = authMethods.find(({ id }) => id === methodId);
    if (!method || needsTerminal(method)) {
      const why = method
        ? `That method needs a terminal. Run \`roost coders sign-in ${launch.id}\` in one.`
        : `${launch.name} has no such method. It has: ${authMethods.map(({ id }) => id).join(", ") || "none"}.`;
      throw new RoostError("invalid_request", why, { param: "method" });
    }
    connection.listener = { ...deaf, page: (url, message) => news.write({ url, message }) };
    await connection.agent.request("authenticate", { methodId }).catch((thrown: Error) => {
      throw wantsSignIn(thrown) ? coderFailed(`${launch.name} could not sign in: ${thrown.message}`) : thrown;
    });
  }).then(
    () => news.end({ signed_in: true }),
    (error: Error) => news.on("error", () => {}).destroy(error),
  );
  return news;
}
