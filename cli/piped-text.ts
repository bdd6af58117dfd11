import { once } from "node:events";
import { fstatSync } from "node:fs";
import { text as readText } from "node:stream/consumers";

const patienceMs = 1000;

/** Text piped in beside a prompt. A script may pass on a pipe that it never writes to, so this does not wait long. */
export async function readPipeIfWritten(): Promise<string> {
  if (fstatSync(0).isCharacterDevice()) return "";
  const { stdin } = process;
  try {
    await once(stdin, "readable", { signal: AbortSignal.timeout(patienceMs) });
  } catch {
    console.error("roost: Nothing came down the pipe within a second. To wait for it, put - in the prompt.");
    stdin.destroy();
    return "";
  }
  return readText(stdin);
}
