import type { ToolMessage } from "../contracts/sessions.ts";

/** An edit that left its file as it was succeeds, and has no diff. */
export const changedNothing = ({ tool, outcome, view }: ToolMessage): boolean =>
  outcome === "succeeded" && !view && (tool === "file_edit" || tool === "file_write");
