import { renderUnicodeCompact } from "uqr";

/** A text as a picture to put before it, or nothing if the output is no terminal. It is white on black in any theme. */
export function qrCodeOf(text: string): string {
  if (!process.stdout.isTTY) return "";
  return `${renderUnicodeCompact(text, { border: 2 }).replace(/^.+$/gm, "\x1b[97;40m$&\x1b[0m")}\n`;
}
