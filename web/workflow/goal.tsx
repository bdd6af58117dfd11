import { Circle, CircleCheck, CircleX, Target } from "lucide-react";
import { type ReactNode, use } from "react";
import { type GoalCheck, type GoalProgress, labelOf } from "../../contracts/goals.ts";
import { plural } from "../../contracts/plural.ts";
import { reveal } from "../../contracts/reveal.ts";
import type { ToolMessage } from "../../contracts/sessions.ts";
import { Step } from "../design/step.tsx";
import { LiveCalls } from "../sessions/chat-scope.tsx";
import { Output, OutputLink } from "../tools/output.tsx";
import { problemOf } from "../tools/wording.ts";
import "./workflow.css";

/** With `passed`, each says how it did in the latest round. */
export function GoalChecks({ checks, passed }: { checks: GoalCheck[]; passed?: boolean[] }): ReactNode {
  function mark(place: number): ReactNode {
    if (!passed) return <Target />;
    if (passed[place] === undefined) return <Circle role="img" aria-label="Not checked yet" />;
    if (passed[place]) return <CircleCheck role="img" aria-label="Passed" />;
    return <CircleX role="img" aria-label="Did not pass" className="step-problem" />;
  }
  return (
    <ul className="plain-list todos" aria-label="Checks">
      {checks.map((check, place) => (
        <li key={place} data-done={passed?.[place]}>
          {mark(place)}
          <span className="grow" dir="auto">
            {"command" in check ? <code>{reveal(check.command)}</code> : check.statement}
          </span>
        </li>
      ))}
    </ul>
  );
}

const states: Record<GoalProgress["state"], string> = {
  working: "Working on the goal",
  checking: "Checking the goal",
  met: "Goal met",
  spent: "Goal not met",
  stopped: "Goal stopped",
};

/** The latest goal in one line. */
export function GoalStatus({ goal }: { goal: GoalProgress | null }): ReactNode {
  if (!goal) return null;
  const { state, checks, passed, rounds, rounds_used, steps, steps_used } = goal;
  const count = `${passed.filter(Boolean).length} of ${plural(checks.length, "check")} passed`;
  return (
    <section aria-label="Goal">
      <Step
        icon={Target}
        label={states[state]}
        detail={rounds_used > 0 ? count : undefined}
        busy={state === "checking"}
      >
        <GoalChecks checks={checks} passed={passed} />
        <small>
          Used {rounds_used} of {plural(rounds, "round")} and {steps_used} of {plural(steps, "step")}
        </small>
      </Step>
    </section>
  );
}

export function CheckResult({ result }: { result: ToolMessage }): ReactNode {
  const passed = result.outcome === "succeeded";
  return (
    <div data-message={result.id}>
      <Step
        icon={Target}
        label="Checked"
        detail={reveal(result.check ?? "")}
        note={passed && "Passed"}
        problem={problemOf(result)}
      >
        {result.view ? <Output text={result.text} live={false} /> : <p dir="auto">{result.text}</p>}
        {result.output_id && (
          <div className="row tool-actions">
            <OutputLink id={result.output_id} />
          </div>
        )}
      </Step>
    </div>
  );
}

export function RunningCheck({ goal: { checks, passed } }: { goal: GoalProgress }): ReactNode {
  const { running, output } = use(LiveCalls);
  const check = checks[passed.length];
  return (
    check && (
      <Step key={passed.length} icon={Target} label="Checking" detail={reveal(labelOf(check))} busy>
        <Output text={output[running[0]?.id ?? ""] ?? ""} live />
      </Step>
    )
  );
}
