import type { ReactNode } from "react";
import { budgetWords, type Spender, spendingOf, unpricedNote } from "../../client/task-wording.ts";
import { budgetName } from "../../contracts/tasks.ts";

/** What a task or a team has used of each budget. */
export function Spending({ of: spender }: { of: Spender }): ReactNode {
  return (
    <div className="stack">
      <dl className="field-grid task-spending">
        {budgetName.options.map((name) => (
          <div key={name} data-short={name === spender.short_of}>
            <dt>{budgetWords[name]}</dt>
            <dd>{spendingOf(spender, name)}</dd>
          </div>
        ))}
      </dl>
      {unpricedNote(spender) && <small>{unpricedNote(spender)}</small>}
    </div>
  );
}
