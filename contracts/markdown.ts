/** What every reader of a model's Markdown adds to marked. */

const mostMarks = 1200;
const marks = /([*_~`[<$])\1{0,2}/g;

/**
 * marked searches to the end of a paragraph from each mark that is never closed, so a model that repeats itself would
 * hold it for minutes. A paragraph with that many marks stays plain text.
 */
export const crowdedText = {
  name: "crowded",
  level: "inline" as const,
  tokenizer: (source: string, before: unknown[]): { type: "text"; raw: string; text: string } | undefined =>
    before.length === 0 && (source.match(marks)?.length ?? 0) > mostMarks
      ? { type: "text", raw: source, text: source }
      : undefined,
};
