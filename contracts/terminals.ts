/** The owner's own shells. No key's scope reaches one, and no tool does. */
import { z } from "zod";
import { type ErrorDetail, RoostError } from "./errors.ts";
import { defineRoute, done, listOf } from "./route.ts";

export const terminalLimits = {
  terminals: 24,
  viewers: 8,
  scrollback: 5000,
  columns: 500,
  rows: 200,
  /** Input that the program has not read yet. */
  waitingBytes: 2 ** 20,
  /** Output that a viewer has not acknowledged. Past it, the viewer skips ahead to the screen as it then is. */
  unseenCharacters: 2 ** 19,
};

export const terminalSize = z.object({
  columns: z.int().min(2).max(terminalLimits.columns),
  rows: z.int().min(1).max(terminalLimits.rows),
});
export type TerminalSize = z.infer<typeof terminalSize>;

export const withinLimits = ({ columns, rows }: TerminalSize): TerminalSize => ({
  columns: Math.max(2, Math.min(columns, terminalLimits.columns)),
  rows: Math.max(1, Math.min(rows, terminalLimits.rows)),
});

export const shellState = z.object({
  state: z.enum(["running", "exited", "lost"]).describe("`lost`: it ended with Roost, and its screen is gone"),
  exit_code: z.int().nullable().describe("128 more than the signal, if one ended it"),
});
export type ShellState = z.infer<typeof shellState>;

const name = z.string().trim().min(1).max(60);

const terminal = shellState.extend({
  id: z.string(),
  name,
  session_id: z.string().nullable(),
  folder: z.string().describe("Where its shell starts"),
  created_at: z.iso.datetime(),
});
export type Terminal = z.infer<typeof terminal>;

const color = z.string().regex(/^#[\da-f]{6}$/i);

/** What a viewer sends as text. Input goes in binary messages. */
export const terminalRequest = z.discriminatedUnion("type", [
  terminalSize.extend({ type: z.literal("resize") }),
  z.object({ type: z.literal("ack"), characters: z.int().min(0) }),
  z.object({ type: z.literal("colors"), foreground: color, background: color }),
]);
export type TerminalRequest = z.infer<typeof terminalRequest>;

export type TerminalEvent =
  /** Draws all of it on a terminal that was just reset. It comes first, and again after a viewer fell behind. */
  | ({ type: "screen"; data: string } & TerminalSize)
  | { type: "output"; data: string }
  | ({ type: "size" } & TerminalSize)
  /** The last event. */
  | { type: "exit"; exit_code: number }
  /** Also the last. */
  | { type: "error"; error: ErrorDetail };

export const tooMuchInput = (): RoostError =>
  new RoostError(
    "body_too_large",
    "More than 1 MB of input would be waiting, so this was not typed. Put long text in a file.",
  );

export const noShell = (): RoostError =>
  new RoostError("conflict", "This terminal's shell has ended. Start a new one in it, or close it.");

const access = "owner";

export const terminalRoutes = {
  list: defineRoute({
    method: "GET",
    path: "/terminals",
    summary: "List the terminals, oldest first",
    access,
    response: listOf(terminal),
  }),
  create: defineRoute({
    method: "POST",
    path: "/terminals",
    summary: "Start the owner's shell in a new terminal",
    access,
    body: z
      .strictObject({
        name,
        session_id: z.string().describe("The chat that it is shown beside, and is closed with"),
        folder: z.string().min(1).max(4096).describe("Absent, the chat's working folder, or else the owner's home"),
        ...terminalSize.shape,
      })
      .partial(),
    response: terminal,
    status: 201,
  }),
  rename: defineRoute({
    method: "PATCH",
    path: "/terminals/:id",
    summary: "Rename a terminal",
    access,
    body: z.strictObject({ name }),
    response: terminal,
  }),
  restart: defineRoute({
    method: "POST",
    path: "/terminals/:id/restart",
    summary: "Start a new shell in a terminal whose shell has ended",
    access,
    response: terminal,
  }),
  close: defineRoute({
    method: "DELETE",
    path: "/terminals/:id",
    summary: "Close a terminal and end its processes. Without `force`, 409 if more than its shell runs",
    access,
    query: z.strictObject({ force: z.stringbool().default(false) }),
    response: done,
  }),
  socket: defineRoute({
    method: "GET",
    path: "/terminals/:id/socket",
    summary: "A WebSocket that shows a terminal and types into it",
    access,
    status: 101,
  }),
};
