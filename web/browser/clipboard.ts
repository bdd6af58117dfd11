/** A page that came over plain HTTP from another machine has no `navigator.clipboard`. */
import copy from "copy-to-clipboard";
import { RoostError } from "../../contracts/errors.ts";

export async function copyText(text: string): Promise<void> {
  if (!(await copy(text))) throw new RoostError("forbidden", "The browser refused to copy.");
}

export function readClipboard(): Promise<string> {
  if (isSecureContext) return navigator.clipboard.readText();
  throw new RoostError("forbidden", "A page can read the clipboard only over HTTPS. Paste from the keyboard instead.");
}
