/** What a tool is. `pipeline.ts` is the one way in which any of them runs. */
import { z } from "zod";
import type { ToolSpec } from "../contracts/model-port.ts";
import type { AgentFeatures, Station, ToolOutcome } from "../contracts/tools.ts";

/**
 * One thing that a call would do. It decides whether the call runs, asks or is refused, and what may run beside it.
 * A `path` is relative to the working folder with links resolved, and "." is all of it.
 */
export type Touch =
  /** A file tool reads, or edits, inside the folder. */
  | { kind: "read" | "edit"; path: string }
  /** Changes only what Roost keeps for this agent, such as its tables. It never asks. */
  | { kind: "keep" }
  /** A plainly read-only command inside the folder. `subject` is what "always" would cover. */
  | { kind: "inspect"; subject: string }
  /** Changes nothing, but sends what it is given to others. It asks as an `act` does, and plan mode permits it. */
  | { kind: "fetch"; subject: string; reason: string }
  /** Anything else. `reason` finishes the sentence "It asks because…". With `granted`, the owner has allowed it. */
  | { kind: "act"; subject: string; reason: string; granted?: boolean }
  /** Asks at every level, every time. */
  | { kind: "consent"; subject: string; reason: string }
  /** Needs no approval itself, but is checked against what the agent is denied, as a command inside another is. */
  | { kind: "mention"; subject: string };

export type TeamRole = "orchestrator" | "worker";

export type ToolResult =
  | (Omit<ToolOutcome, "outcome" | "acted"> & {
      /** Absent is `succeeded`. */
      outcome?: ToolOutcome["outcome"];
      /** Ends the turn, with this as the agent's last word. */
      reply?: string;
    })
  /** The result will come from this child session. */
  | { awaits: string };

export interface Tool<Context, Input extends z.ZodType = z.ZodType> {
  name: string;
  description: string;
  input: Input;
  /** Its maker's own JSON Schema, which a model is shown in place of `input`. */
  parameters?: ToolSpec["parameters"];
  /** How its maker's tools are meant to be used. A model reads it with the first of them that it loads. */
  instructions?: string;
  /** The key of the extension that it belongs to. */
  origin?: string;
  /** The key of the extension that that one came with. */
  partOf?: string;
  /** Only for chats in this agent's sandbox. Another agent may have a tool of the same name. */
  agent?: string;
  /** After an interruption: `read` runs again, `idempotent` runs again under the same effect id, `once` does not. */
  repeat: "read" | "idempotent" | "once";
  /** The agent's feature that must be on. */
  gate?: keyof AgentFeatures;
  /** Only a child session of this kind has it. */
  station?: Station;
  /** Only these members of a team have it. */
  roles?: TeamRole[];
  needsFolder?: boolean;
  /** Whether it is for chats that work in a sandbox. Absent, it is for both kinds. */
  sandbox?: "only" | "never";
  /** In every prompt. Other tools are found and loaded on demand. */
  frozen?: boolean;
  /** It ends the turn and speaks to the owner, so nothing runs beside it. */
  endsTurn?: boolean;
  /** Asked just before each run. What it throws goes back to the model. Absent, the call is an `act` named as the tool. */
  touches?(input: z.output<Input>, context: Context): Touch[] | Promise<Touch[]>;
  /** Shown with a question: a diff or a plan. If it differs by the time of the answer, Roost asks again. */
  preview?(input: z.output<Input>, context: Context): Promise<string>;
  run(input: z.output<Input>, context: Context): Promise<ToolResult>;
  /** Ends a run that was started, perhaps before a restart, and says what became of it. It must be harmless to repeat. */
  cancel?(context: Context): Promise<ToolOutcome>;
}

export function specOf({
  name,
  description,
  input,
  parameters: given,
}: Pick<Tool<never>, "name" | "description" | "input" | "parameters">): ToolSpec {
  const { $schema: _dialect, ...parameters } =
    given ??
    z.toJSONSchema(input, {
      io: "input",
      // Bounds only cost the model tokens, and a call that passes one is told so.
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        delete jsonSchema.maxLength;
        delete jsonSchema.minLength;
        delete jsonSchema.maxItems;
        delete jsonSchema.propertyNames;
      },
    });
  return { name, description, parameters };
}
