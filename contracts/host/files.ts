import { z } from "zod";

const reading = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("folder"), entries: z.array(z.string()), total_entries: z.int() }),
  z.object({
    kind: z.literal("text"),
    text: z.string(),
    first_line: z.int(),
    last_line: z.int(),
    total_lines: z.int(),
    last_line_cut: z.boolean(),
  }),
]);
export type Reading = z.infer<typeof reading>;

export const lineRange = z.object({
  start_line: z.int().min(1).optional(),
  end_line: z.int().min(1).optional(),
  tail_lines: z.int().min(1).optional(),
});
export type LineRange = z.infer<typeof lineRange>;

export const fileMethods = {
  /** Checks that a folder can be worked in, and answers with its real path. */
  resolveFolder: { input: z.object({ path: z.string() }), output: z.string() },
  read: {
    input: lineRange.extend({ folder: z.string(), path: z.string(), max_characters: z.int() }),
    output: reading,
  },
};
