import { setTimeout as sleep } from "node:timers/promises";
import type { RoostClient } from "../../client/index.ts";
import type { Attachment, Drawing } from "../../client/terminal.ts";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import { withinLimits } from "../../contracts/terminals.ts";

/** Ctrl+], as in telnet. */
const detachKey = 0x1d;
const retryMs = 500;
const retries = 20;

/** Undoes what a program may have set: its screen, margins, colours, keys, mouse, paste and cursor. */
const plain = "\x1b7\x1b[r\x1b8\x1b[?1049l\x1b[m\x1b>\x1b[?1;9;1000;1002;1003;1004;1006;1016;2004l\x1b[?7;25h\x1b[0 q";

export function requireTty(): void {
  if (process.stdin.isTTY && process.stdout.isTTY) return;
  throw new RoostError("invalid_request", "Attaching needs a terminal. Run it without a pipe or a redirection.");
}

export const ownSize = () => withinLimits({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

/** Lends this terminal to one of Roost's. Resolves with the shell's exit code, or null if the user detached. */
export async function attach(client: RoostClient, id: string): Promise<number | null> {
  const { stdin, stdout } = process;
  let attachment: Attachment;
  let failures = 0;
  let detached = false;
  let shown = "";

  function resize(): void {
    const size = ownSize();
    if (shown !== `${size.columns}x${size.rows}`) attachment.send({ type: "resize", ...size });
  }

  async function draw(event: Drawing): Promise<void> {
    failures = 0;
    if (event.type !== "output") shown = `${event.columns}x${event.rows}`;
    if (event.type === "size") return;
    if (event.type === "screen") resize();
    const fresh = event.type === "screen" ? `${plain}\x1b[H\x1b[2J` : "";
    await new Promise((resolve) => stdout.write(fresh + event.data, resolve));
  }

  function type(keys: Buffer): void {
    const at = keys.indexOf(detachKey);
    resize();
    attachment.send(new Uint8Array(at < 0 ? keys : keys.subarray(0, at)));
    if (at < 0) return;
    detached = true;
    attachment.close();
  }

  stdin.setRawMode(true).on("data", type);
  stdout.on("resize", resize);
  try {
    while (!detached) {
      attachment = client.attach(id, draw);
      try {
        return await attachment.ended;
      } catch (error) {
        if (toRoostError(error).code !== "unavailable" || ++failures > retries) throw error;
        await sleep(retryMs);
      }
    }
    return null;
  } finally {
    stdin.setRawMode(false).off("data", type).pause();
    stdout.off("resize", resize).write(`${plain}\n`);
  }
}
