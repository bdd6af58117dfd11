import { EventEmitter } from "node:events";
import { writeSync } from "node:fs";
import { basename } from "node:path";
import { type IPty, spawn } from "@lydell/node-pty";
import { type TerminalSize, terminalLimits, tooMuchInput } from "../../contracts/terminals.ts";
import { TreeGuard } from "../commands/tree/guard.ts";
import { markVariable } from "../commands/tree/members.ts";
import type { Launch } from "./protocol.ts";

const retryMs = 5;
const mostWaitingAnswerBytes = 4096;

/** node-pty's types leave these out. */
type Pty = IPty & { fd: number; on(event: "close", listener: () => void): void };

/** A shell on a pseudo-terminal. Nothing that it starts outlives it, or this process. */
export class Shell {
  /** Resolves when all of its processes are gone. */
  readonly exited: Promise<number>;
  readonly #guard: TreeGuard<EventEmitter & { pid: number; pty: Pty }>;
  readonly #pty: Pty;
  readonly #name: string;
  #waiting: Buffer = Buffer.alloc(0);
  #open = true;
  #ending: Promise<void> | undefined;

  constructor({ argv: [program = "", ...args], folder, env, columns, rows }: Launch, onOutput: (text: string) => void) {
    const exited = Promise.withResolvers<number>();
    this.#guard = new TreeGuard(
      (mark) => {
        const pty = spawn(program, args, { cwd: folder, env: { ...env, [markVariable]: mark }, cols: columns, rows });
        return Object.assign(new EventEmitter(), { pid: pty.pid, pty: pty as Pty });
      },
      () => void this.end(),
    );
    this.#name = basename(program);
    this.#pty = this.#guard.leader.pty;
    this.#pty.onData(onOutput);
    // The descriptor's number may now be given to another terminal.
    this.#pty.on("close", () => {
      this.#open = false;
    });
    this.#pty.onExit(({ exitCode, signal }) =>
      exited.resolve(this.end().then(() => (signal ? 128 + signal : exitCode))),
    );
    this.exited = exited.promise;
  }

  /** All of it after what came before, or none of it. */
  type(bytes: Buffer): void {
    if (this.#waiting.length + bytes.length > terminalLimits.waitingBytes) throw tooMuchInput();
    const idle = this.#waiting.length === 0;
    this.#waiting = Buffer.concat([this.#waiting, bytes]);
    if (idle) this.#write();
  }

  /** A program that asks and never reads gets no more answers. */
  answer(text: string): void {
    if (this.#waiting.length < mostWaitingAnswerBytes) this.type(Buffer.from(text));
  }

  /** node-pty's own `write` blocks this whole process while the program does not read. */
  #write(): void {
    try {
      const written = this.#open ? writeSync(this.#pty.fd, this.#waiting) : this.#waiting.length;
      this.#waiting = this.#waiting.subarray(written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") this.#waiting = Buffer.alloc(0);
    }
    if (this.#waiting.length > 0) setTimeout(() => this.#write(), retryMs);
  }

  /** While it is held, a program that writes has to wait. */
  hold(held: boolean): void {
    if (held) this.#pty.pause();
    else this.#pty.resume();
  }

  resize({ columns, rows }: TerminalSize): void {
    if (this.#open) this.#pty.resize(columns, rows);
  }

  running(): string | null {
    if (!this.#open) return null;
    const inFront = basename(this.#pty.process).replace(/^-/, "");
    if (inFront !== this.#name) return inFront;
    return this.#guard.members.list().some(({ pid }) => pid !== this.#pty.pid) ? "A job" : null;
  }

  /** Hangs up first, as a closed window does: an interactive shell ignores SIGTERM, and saves its history on this. */
  end(): Promise<void> {
    if (!this.#ending) this.#guard.members.signal("SIGHUP");
    this.#ending ??= this.#guard.end();
    return this.#ending;
  }
}
