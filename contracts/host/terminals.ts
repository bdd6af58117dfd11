import { z } from "zod";
import { shellState, type TerminalEvent, terminalRequest, terminalSize } from "../terminals.ts";
import type { Capability } from "./method.ts";

const id = z.string();
const viewing = z.object({ id, viewer: z.string() });
export type Viewing = z.infer<typeof viewing>;

const told = z.union([terminalRequest, z.object({ type: z.literal("input"), base64: z.string() })]);
export type Told = z.infer<typeof told>;

export const terminalMethods = {
  /** By terminal. One that is missing has no shell and no screen. */
  states: { input: z.object({}), output: z.record(id, shellState) },
  open: {
    input: terminalSize.partial().extend({ id, folder: z.string(), session_id: z.string().nullable() }),
    output: z.null(),
  },
  /** Resolves when its processes are gone. It is harmless to repeat. */
  remove: { input: z.object({ id, force: z.boolean() }), output: z.null() },
  watch: { input: viewing, chunk: z.custom<TerminalEvent>() },
  tell: { input: viewing.extend({ told: z.array(told) }), output: z.null() },
};
export type TerminalsCapability = Capability<typeof terminalMethods>;
