// biome-ignore-all lint/suspicious/noControlCharactersInRegex: escape sequences are made of them

const mostHeld = 2 ** 16;

/** A control sequence, a string such as a title, or a short escape, that the text ends in the middle of. */
const unfinished = /\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x18\x1a\x1b]*\x1b?|[ -/]*)$/;

/** Parts text into what ends between two sequences, and the rest. A viewer that joins must not get half of one. */
export function splitUnfinished(text: string): [whole: string, rest: string] {
  const at = unfinished.exec(text)?.index ?? text.length;
  return text.length - at > mostHeld ? [text, ""] : [text.slice(0, at), text.slice(at)];
}

const queries = new RegExp(
  [
    // Attributes, status, modes, version, keyboard, graphics and the window.
    /\x1b\[(?:[>=]?[\d;]*c|\??[\d;]*(?:n|\$p)|>[\d;]*q|\?[\d;]*[umS]|(?:1[13-9]|2[01])(?:;\d+)*t)/,
    // Settings and capabilities.
    /\x1bP[$+]q[^\x1b]*\x1b\\/,
    // Colours and the clipboard.
    /\x1b\](?:[45]|1\d|52)(?:;[^\x07\x1b]*)?;\?(?:\x07|\x1b\\)/,
    /\x1bZ|\x05/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** The screen in this process answers a program's queries. Each viewer that saw one would answer it again. */
export const withoutQueries = (text: string): string => text.replace(queries, "");
