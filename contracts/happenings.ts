/** What Roost has seen for itself, and a routing rule may act on. */
import { z } from "zod";

export const happeningKind = z.enum(["webhook", "run.succeeded", "run.failed", "run.stalled", "check.failed"]);
export type HappeningKind = z.infer<typeof happeningKind>;

export const happening = z.object({
  key: z.string().describe("Names the occasion, so that one that is announced twice counts once"),
  kind: happeningKind,
  title: z.string().describe("The name of the chat, schedule, task or team"),
  text: z.string().describe("What came with it, such as an answer, an error or a check's output. It is no evidence"),
  facts: z
    .record(z.string(), z.json())
    .describe("The evidence: what Roost recorded, such as `source`, `agent_id`, `team_id` or `exit_code`"),
  session_id: z.string().nullable().describe("The chat in which it happened"),
});
export type Happening = z.infer<typeof happening>;
