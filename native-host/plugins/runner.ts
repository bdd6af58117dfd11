/** Keeps one plugin's process: started by a call, ended when idle or at fault, and held back if it keeps failing. */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { ActivityEntry, Attribution } from "../../contracts/activity.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { Host } from "../../contracts/host/index.ts";
import type { Plugin } from "../../contracts/plugins.ts";
import { createAgentDatabases } from "../databases/index.ts";
import { Backoff } from "../processes/backoff.ts";
import { Allowance } from "./allowance.ts";
import { lackOf, settingsOf } from "./choices.ts";
import { destinationOf, grantedHost } from "./destinations.ts";
import { createGateway, type GatewayOwner } from "./gateway.ts";
import { createHostCalls, type WorkerAddress } from "./host-calls.ts";
import { PluginLog } from "./plugin-log.ts";
import { PluginProcess, type Reply } from "./process.ts";
import type { Shelf } from "./shelf.ts";
import type { SignIns } from "./sign-ins.ts";
import { databaseName } from "./store.ts";
import { watch, withinSeconds } from "./watchdog.ts";

export interface Serving extends WorkerAddress {
  /** The one that Roost listens on, on this machine. */
  port: number;
  /** Private, and with a short path. */
  socketFolder: string;
}

export interface Surroundings {
  store: Shelf;
  /** What the activity log calls it. */
  role: "plugin" | "connector";
  signIns: SignIns;
  /** A server that stands in for every host. */
  relay?: string;
  /** Resolves once Roost is ready. */
  serving: Promise<Serving>;
  record(entry: ActivityEntry): Promise<unknown>;
  permit(entry: ActivityEntry): Promise<void>;
  redact(text: string): string;
  /** Something that the owner sees of a plugin is different. */
  changed(): void;
  log: Logger;
}

interface Running {
  child: PluginProcess;
  memory: { bytes: number };
  /** Resolves once it takes calls, or has been ended. */
  ready: Promise<void>;
}

const mostCalls = 32;
const strikes = 3;
const newStrikes = (): Allowance => new Allowance(strikes - 1, 10 * 60_000);

let launches = 0;

export class Runner {
  readonly log: PluginLog;
  readonly #id: string;
  readonly #around: Surroundings;
  readonly #database: Host["databases"];
  readonly #calls = new Set<{ whose: Attribution }>();
  readonly #backoff = new Backoff();
  #hostCall: GatewayOwner["hostCall"] | undefined;
  #running: Running | undefined;
  /** Resolves when the latest process has ended, and the next may start. */
  #rested: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #strikes = newStrikes();
  #held = false;
  #notice: string | null = null;

  constructor(id: string, around: Surroundings) {
    this.#id = id;
    this.#around = around;
    this.log = new PluginLog(around.redact);
    this.#database = createAgentDatabases(around.store.path(id));
  }

  get standing(): Pick<Plugin, "notice" | "process"> & { held: boolean } {
    const running = this.#running;
    const process = running?.child.alive ? { pid: running.child.pid, memory_bytes: running.memory.bytes } : null;
    return { held: this.#held, notice: this.#notice, process };
  }

  /** It throws only if the plugin was never given the call, or the signal aborted. */
  async send(name: string, input: unknown, whose: Attribution, signal?: AbortSignal): Promise<Reply> {
    if (this.#calls.size >= mostCalls) {
      throw new RoostError("rate_limited", `The plugin ${this.#id} is busy with ${mostCalls} calls. Try again later.`);
    }
    const call = { whose };
    this.#calls.add(call);
    clearTimeout(this.#idle);
    try {
      for (;;) {
        const { child, ready } = await this.#start();
        await ready;
        signal?.throwIfAborted();
        if (child.alive) return await this.#exchange(child, name, input, signal);
        const { reason, atFault } = await child.ended;
        if (atFault) throw new RoostError("conflict", this.#stopped(reason));
      }
    } finally {
      this.#calls.delete(call);
      const seconds = this.#around.store.find(this.#id)?.manifest.limits.idle_seconds ?? 0;
      const rest = (): void => this.#running?.child.end("it was idle", false);
      if (this.#calls.size === 0) this.#idle = setTimeout(rest, seconds * 1000).unref();
    }
  }

  /** Ends its process, and forgives what it has done. */
  async reset(reason: string): Promise<void> {
    const child = this.#running?.child;
    child?.end(reason, false);
    await child?.ended;
    this.#strikes = newStrikes();
    this.#held = false;
    this.#notice = null;
  }

  /** Waits for a transaction that is under way, which would otherwise write its file again. */
  eraseData(): Promise<unknown> {
    return this.#database.erase({ agent: databaseName });
  }

  async #exchange(child: PluginProcess, name: string, input: unknown, signal?: AbortSignal): Promise<Reply> {
    const installed = this.#around.store.require(this.#id);
    const { seconds } = installed.manifest.limits;
    const sent = child.send(name, { settings: settingsOf(installed), input }, signal);
    const reply = await withinSeconds(child, seconds, `a call took longer than its ${seconds} s`, sent);
    return reply ?? { lost: this.#stopped((await child.ended).reason) };
  }

  async #start(): Promise<Running> {
    const serving = await this.#around.serving;
    while (this.#running && !this.#running.child.alive) await this.#rested;
    const installed = this.#around.store.require(this.#id);
    const off = !installed.enabled && `The plugin ${this.#id} is turned off. Turn it on with \`roost tools enable\`.`;
    const barrier = off || lackOf(installed) || (this.#held && this.#notice);
    if (barrier) throw new RoostError("conflict", barrier);
    this.#running ??= this.#launch(serving);
    return this.#running;
  }

  #launch(serving: Serving): Running {
    const { store, record, permit, log, changed, signIns, relay } = this.#around;
    const { limits } = store.require(this.#id).manifest;
    this.#hostCall ??= createHostCalls(this.#id, { store, database: this.#database, worker: serving });
    const gateway = createGateway({
      destination: (url) => destinationOf(url, store.require(this.#id).grant, serving.port, relay),
      authorizer: (url) => {
        const installed = store.require(this.#id);
        return grantedHost(installed.manifest.oauth?.hosts ?? [], url) ? signIns.of(installed) : undefined;
      },
      attribution: () => this.#attribution(),
      record,
      permit,
      hostCall: this.#hostCall,
      refused: (message) => child.alive && this.#tell(`A request was refused. ${message}`),
      stop: (reason) => child.end(reason),
    });
    const child: PluginProcess = new PluginProcess({
      folder: join(serving.socketFolder, `plugin-${++launches}`),
      code: store.readPart(this.#id, "worker"),
      memoryMegabytes: limits.memory_mb,
      filesMegabytes: limits.files_mb,
      gateway,
      log: this.log,
    });
    log.info({ child: "plugin", plugin: this.#id, child_pid: child.pid }, "started");
    this.#backoff.started();
    this.#rested = child.ended.then((ending) => this.#mourn(ending));
    const ready = child.listening.then(async () => {
      const reply = await this.#exchange(child, "start", null);
      const fault = "error" in reply ? reply.error : "lost" in reply ? reply.lost : undefined;
      if (fault !== undefined)
        child.end(`it failed to start. ${this.#around.redact(fault).slice(0, 500).replace(/\.$/, "")}`);
      changed();
    });
    return { child, memory: watch(child, limits), ready };
  }

  async #mourn({ reason, atFault }: Awaited<PluginProcess["ended"]>): Promise<void> {
    this.#around.log.info({ child: "plugin", plugin: this.#id, reason }, "exited");
    this.#around.changed();
    if (atFault) {
      this.#held = !this.#strikes.take();
      const next = this.#held
        ? `After ${strikes} failures it stays stopped. Start it on its page, or with \`roost tools restart ${this.#id}\`.`
        : "It starts again at its next use.";
      this.#tell(`${this.#stopped(reason)} ${next}`);
      if (!this.#held) await sleep(this.#backoff.exited());
    }
    this.#running = undefined;
  }

  #stopped(reason: string): string {
    return `The plugin ${this.#id} was stopped: ${reason}.`;
  }

  #tell(notice: string): void {
    this.#notice = this.#around.redact(notice).slice(0, 1000);
    this.log.add("error", notice);
    this.#around.changed();
  }

  /** A request does not say which call it serves, so it is a chat's only while no other caller is being served. */
  #attribution(): Attribution {
    const [first, ...others] = [...this.#calls].map(({ whose }) => whose);
    const alone = others.every(({ session_id }) => session_id === first?.session_id);
    const { role } = this.#around;
    return { ...(alone && first), purpose: role, caller: `${role}:${this.#id}` };
  }
}
