import { spaces, startOfText, type TriggerScanner } from "../tool-calls/trigger-scanner.ts";
import { type Grammar, literal, noneOf, type Sequence } from "./grammar.ts";

type FreeText = {
  scanner: TriggerScanner;
  /** What follows each trigger. With "text" the text goes on. */
  after: (held: string) => Sequence | "text" | undefined;
  mayEnd: boolean;
  /** What the text may not begin with, white space aside. */
  notBeginning?: string | undefined;
};

/** Any text, up to a trigger. It has one reading, so no trigger can be slipped past as plain text. */
export function freeText(grammar: Grammar, { scanner, after, mayEnd, notBeginning }: FreeText): number {
  return grammar.machine({ ...startOfText, banned: notBeginning }, ({ banned, ...scan }, go) => {
    const atStart = banned !== undefined && banned === notBeginning;
    const notable = new Set([...scanner.notable(scan), ...(banned?.[0] ?? ""), ...(atStart ? spaces : [])]);
    const moves = [...notable].flatMap((character): Sequence[] => {
      if (character === banned) return [];
      const next = scanner.step(scan, character);
      const following = after(next.held);
      if (following === "text") return [[literal(character), go({ ...startOfText, banned: undefined })]];
      if (following) return [[literal(character), ...following]];
      const rest = banned?.startsWith(character) ? banned.slice(1) : undefined;
      return [[literal(character), go({ ...next, banned: atStart && spaces.includes(character) ? banned : rest })]];
    });
    const other = go({ held: "", fenced: scan.fenced, banned: undefined });
    return [...moves, [notable.size > 0 ? noneOf(notable) : ".", other], ...(mayEnd ? [[]] : [])];
  });
}
