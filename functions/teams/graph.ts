import { type PlannedTask, teamLimits } from "../../contracts/teams.ts";

/** What is wrong with a plan's ids or dependencies, if anything. */
export function flawOf(tasks: Pick<PlannedTask, "id" | "after">[]): string | undefined {
  if (tasks.length > teamLimits.tasks) return `A team has at most ${teamLimits.tasks} tasks.`;
  const ids = tasks.map(({ id }) => id);
  const twice = ids.find((id, at) => ids.indexOf(id) !== at);
  if (twice) return `Two tasks have the id "${twice}". Rename one.`;
  for (const { id, after } of tasks) {
    const missing = after.find((other) => !ids.includes(other));
    if (missing) return `"${id}" comes after "${missing}", and there is no such task.`;
  }
  for (let left = tasks; left[0]; ) {
    const waiting = new Set(left.map(({ id }) => id));
    left = left.filter(({ after }) => after.some((id) => waiting.has(id)));
    if (left.length === waiting.size)
      return `These wait for each other, so none could begin: ${[...waiting].join(", ")}.`;
  }
  return undefined;
}

/** Some words as a name that an id or a branch can have. */
export const slugOf = (text: string, otherwise: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.slice(0, 4)
    .join("-")
    .slice(0, 30)
    .replace(/-$/, "") ?? otherwise;
