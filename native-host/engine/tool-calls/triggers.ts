import type { ToolSpec } from "../../../contracts/model-port.ts";
import type { CallSyntax } from "./syntax.ts";
import { TriggerScanner } from "./trigger-scanner.ts";

export type Trigger =
  { kind: "opening"; opening: CallSyntax["openings"][number] } | { kind: "untagged"; name: string } | { kind: "frame" };

export type Triggers = { scanner: TriggerScanner; byText: Map<string, Trigger> };

/** All that is not text in an answer that may call `tools`. */
export function triggersOf(syntax: CallSyntax, tools: Pick<ToolSpec, "name">[]): Triggers {
  const byText = new Map<string, Trigger>();
  for (const opening of tools.length > 0 ? syntax.openings : []) {
    if (opening.trigger) byText.set(opening.trigger, { kind: "opening", opening });
  }
  for (const { name } of tools)
    for (const text of syntax.untagged?.(name) ?? []) byText.set(text, { kind: "untagged", name });
  const calls = [...byText.keys()];
  const frames = syntax.frames ? [...syntax.frames.openers, ...syntax.frames.others] : [];
  for (const text of frames) byText.set(text, { kind: "frame" });
  return { scanner: new TriggerScanner(calls, frames), byText };
}
