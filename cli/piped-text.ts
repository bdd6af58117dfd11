import { once } from "node:events";
import { fstatSync } from "node:fs";
import { text as readText } from "node:stream/consumers";
import { RoostError } from "../contracts/errors.ts";

const patienceMs = 1000;

/** The words with any piped text after them, or where a `-` stands. If `required`, no words means all is piped. */
export async function readPrompt(words: string[], required = true): Promise<string> {
  const waitForPipe = words.includes("-") || (required && words.length === 0 && !process.stdin.isTTY);
  const piped = waitForPipe ? await readText(process.stdin) : await readPipeIfWritten();
  if (piped.includes("\0") || piped.startsWith("%PDF-")) {
    throw new RoostError(
      "invalid_request",
      "What was piped in is not UTF-8 text. Pipe a document from `roost read FILE`, or give it to `roost ask --attach FILE`.",
    );
  }
  return (words.includes("-") ? words : [...words, "-"])
    .map((word) => (word === "-" ? `\n${piped}` : word))
    .join(" ")
    .trim();
}

/** Text piped in beside a prompt. A script may pass on a pipe that it never writes to, so this does not wait long. */
async function readPipeIfWritten(): Promise<string> {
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
