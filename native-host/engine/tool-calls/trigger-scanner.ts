/** `held` is the beginning of a trigger that the text so far ends in. */
export type Scan = { held: string; fenced: boolean };

export const startOfText: Scan = { held: "", fenced: false };

const fence = "```";
export const spaces = [..." \t\r\n"];

/**
 * Finds triggers in text, a character at a time. The parser and the grammar both follow it, so they agree on where
 * a call begins. A trigger that is JSON may have white space anywhere in it.
 */
export class TriggerScanner {
  readonly #inText: Map<string, Set<string>>;
  readonly #inFence: Map<string, Set<string>>;

  /** Only `everywhere` counts inside a code fence, where a call is an example. */
  constructor(outsideFences: string[], everywhere: string[]) {
    const fences = outsideFences.length > 0 ? [fence] : [];
    this.#inText = continuations([...outsideFences, ...everywhere, ...fences]);
    this.#inFence = continuations([...everywhere, ...fences]);
  }

  step({ held, fenced }: Scan, character: string): Scan {
    if (held.startsWith("{") && spaces.includes(character)) return { held, fenced };
    const next = [held + character, character].find((prefix) => this.#prefixes(fenced).has(prefix)) ?? "";
    return next === fence ? { held: "", fenced: !fenced } : { held: next, fenced };
  }

  /** After any other character nothing is held. */
  notable({ held, fenced }: Scan): string[] {
    const prefixes = this.#prefixes(fenced);
    return [...(prefixes.get(held) ?? []), ...(prefixes.get("") ?? []), ...(held.startsWith("{") ? spaces : [])];
  }

  #prefixes(fenced: boolean): Map<string, Set<string>> {
    return fenced ? this.#inFence : this.#inText;
  }
}

/** Each beginning of a trigger, with the characters that can come next. */
function continuations(triggers: string[]): Map<string, Set<string>> {
  const next = new Map<string, Set<string>>();
  for (const trigger of triggers) {
    let prefix = "";
    for (const character of trigger) {
      next.set(prefix, (next.get(prefix) ?? new Set<string>()).add(character));
      prefix += character;
    }
    if (!next.has(prefix)) next.set(prefix, new Set());
  }
  return next;
}
