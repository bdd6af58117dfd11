/** One process of a coding agent, and the Agent Client Protocol over its pipes. */
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk";
import { coderTrouble } from "../../contracts/coders.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { Launch } from "../../contracts/host/coders.ts";
import type { Environment } from "../commands/environment.ts";
import { version } from "../installation.ts";
import { type Program, startHere } from "../mcp/program.ts";

const setUpSeconds = 90;
const farewellMs = 500;
const keptOfLog = 600;
const authRequired = -32000;

export interface Listener {
  update(notification: acp.SessionNotification): void;
  permission(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>;
  /** A page to open, during a sign-in. */
  page?(url: string, message: string): void;
}

export const withdrawn: acp.RequestPermissionResponse = { outcome: { outcome: "cancelled" } };
export const deaf: Listener = { update: () => {}, permission: async () => withdrawn };

export const wantsSignIn = (thrown: unknown): boolean =>
  thrown instanceof acp.RequestError && thrown.code === authRequired;

export const coderFailed = (message: string, param?: string): RoostError =>
  new RoostError("coder_failed", message, { param });

export class Connection {
  readonly launch: Launch;
  readonly #program: Program;
  readonly #link: acp.ClientConnection;
  readonly #redact: (text: string) => string;
  #log = "";
  #ending: Promise<void> | undefined;
  listener = deaf;

  constructor(launch: Launch, folder: string, env: Environment, redact: (text: string) => string) {
    this.launch = launch;
    this.#redact = redact;
    try {
      this.#program = startHere({ command: launch.command, args: launch.args, env: launch.env, cwd: folder }, env);
    } catch (thrown) {
      throw coderFailed(`${launch.name} could not be started. ${(thrown as Error).message}`);
    }
    const { stdin, stdout, stderr, ended } = this.#program;
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#log = (this.#log + text).slice(-10 * keptOfLog);
    });
    stdin.on("error", () => {});
    this.#link = acp
      .client({ name: "roost" })
      .onNotification("session/update", ({ params }) => this.listener.update(params))
      .onRequest("session/request_permission", ({ params }) => this.listener.permission(params))
      .onRequest("elicitation/create", ({ params }) => {
        if (!acp.CreateElicitationRequest.isUrl(params) || !this.listener.page || !/^https?:\/\//.test(params.url))
          return { action: "decline" };
        this.listener.page(params.url, params.message);
        return { action: "accept" };
      })
      .connect(acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));
    // A child that it leaves behind may hold its pipes open.
    void Promise.race([ended.then(() => sleep(100)), this.#link.closed]).then(() => this.end());
  }

  get agent(): acp.ClientContext {
    return this.#link.agent;
  }

  get isOpen(): boolean {
    return !this.#ending;
  }

  async greet(): Promise<acp.InitializeResponse> {
    const hello = await this.inTime(
      this.agent.request("initialize", {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientInfo: { name: "roost", title: "Roost", version },
        clientCapabilities: { auth: { terminal: true }, elicitation: { url: {} } },
      }),
    );
    if (hello.protocolVersion === acp.PROTOCOL_VERSION) return hello;
    throw coderFailed(
      `${this.launch.name} speaks version ${hello.protocolVersion} of the Agent Client Protocol, and Roost ${acp.PROTOCOL_VERSION}. Update the older of the two.`,
    );
  }

  inTime<Value>(answer: Promise<Value>): Promise<Value> {
    const late = `${this.launch.name} did not answer within ${setUpSeconds} seconds. Check that its command speaks the Agent Client Protocol.`;
    const timer = setTimeout(() => this.#link.close(coderFailed(late)), setUpSeconds * 1000);
    return answer.finally(() => clearTimeout(timer));
  }

  /** Why a request failed, in words. */
  async explain(thrown: unknown): Promise<RoostError> {
    const { name } = this.launch;
    if (thrown instanceof RoostError) return thrown;
    if (wantsSignIn(thrown)) {
      const advice = `Sign in from the chat, or with \`roost coders sign-in ${this.launch.id}\`, and try again.`;
      return coderFailed(`${name} is not signed in. ${advice}`, coderTrouble.signIn);
    }
    if (thrown instanceof acp.RequestError) {
      const data = thrown.data && JSON.stringify(thrown.data);
      const said = this.#redact([thrown.message, data !== "{}" && data].filter(Boolean).join(" "));
      return coderFailed(`${name} answered: ${said.slice(0, keptOfLog).replace(/\.$/, "")}.`);
    }
    const how = await Promise.race([this.#program.ended, sleep(farewellMs, `${(thrown as Error).message}.`)]);
    const log = this.#redact(this.#log).trim().slice(-keptOfLog);
    return coderFailed(`${name} has stopped. ${how}${log && ` Its last output: ${log}`}`);
  }

  /** With all that it has started. */
  end(): Promise<void> {
    this.#ending ??= this.#program.end(() => {
      this.#program.stdin.end();
      return Promise.race([this.#program.ended, sleep(farewellMs)]);
    });
    this.#link.close();
    return this.#ending;
  }
}
