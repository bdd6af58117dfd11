import { z } from "zod";
import type { CommandTouch } from "../../contracts/host/commands.ts";
import type { Touch } from "../../core/tool.ts";
import { defineTool, type ToolContext } from "../../platform/feature.ts";
import { attemptOf, cancel, follow } from "./effect.ts";
import { outcomeOf } from "./outcome.ts";

const defaultTimeoutSeconds = 120;
const mostSeconds = 86_400;

export const shellRun = defineTool({
  name: "shell_run",
  description:
    "Run a bash command in the working folder: to run a program, or to copy, move or delete files. Set background for a server or a long job.",
  input: z.object({
    command: z.string().refine((command) => command.trim() !== "", "Give a command"),
    timeout_seconds: z
      .number()
      .refine((seconds) => seconds >= 0 && seconds <= mostSeconds, `Give at most ${mostSeconds} seconds`)
      .nullish(),
    background: z.boolean().nullish(),
  }),
  repeat: "idempotent",
  gate: "shell",
  needsFolder: true,
  frozen: true,
  touches: ({ command }, context) => commandTouches(command, context),
  async run({ command, timeout_seconds, background }, context) {
    const request = {
      ...attemptOf(context),
      command,
      background: background ?? false,
      timeout_seconds: timeout_seconds || (background ? null : defaultTimeoutSeconds),
    };
    return outcomeOf(await follow(context.platform.host.commands.run(request, context.signal), context));
  },
  cancel,
});

export async function commandTouches(command: string, context: ToolContext): Promise<Touch[]> {
  const touches = await context.platform.host.commands.judge(
    { folder: context.workingFolder, command },
    context.signal,
  );
  return touches.flatMap((touch) => apartFromTools(touch, context));
}

/** A tool's name is a subject too, so a command that is spelt like one is quoted, which means the same to bash. */
function apartFromTools(touch: CommandTouch, { tools }: ToolContext): Touch[] {
  const { kind, subject } = touch;
  const likeATool = /^[\w.-]*_[\w.-]*$/.test(subject) || tools.some(({ name }) => name === subject);
  if (kind === "mention" || !likeATool) return [touch];
  return [
    { ...touch, subject: `'${subject}'` },
    { kind: "mention", subject },
  ];
}
