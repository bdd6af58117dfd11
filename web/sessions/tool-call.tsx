import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { ToolCallPart } from "../../contracts/model-port.ts";
import type { ToolMessage } from "../../contracts/sessions.ts";
import { CodeBlock } from "../markdown/code-block.tsx";
import { Step } from "./step.tsx";

const problems = { succeeded: undefined, failed: "Failed", unknown: "Outcome unknown" };

export function ToolCall({ call, result }: { call: ToolCallPart; result: ToolMessage | undefined }): ReactNode {
  return (
    <Step
      icon={Wrench}
      label={call.name}
      detail={subjectOf(call)}
      problem={result && problems[result.outcome]}
      busy={!result}
    >
      <CodeBlock label="Arguments" text={call.arguments} />
      {result && <CodeBlock label="Result" text={result.text} />}
    </Step>
  );
}

/** The first text argument is nearly always what a call is about: a path, a query or a command. */
function subjectOf(call: ToolCallPart): string | undefined {
  try {
    return Object.values(JSON.parse(call.arguments)).find((value) => typeof value === "string");
  } catch {
    return undefined;
  }
}
