/** Holding a rule's conditions against what happened. */
import type { Happening } from "../contracts/happenings.ts";
import type { Condition } from "../contracts/rules.ts";
import { clip } from "./compaction.ts";

type Facts = Happening["facts"];

/** A path that passes through a list reaches into each of its items, unless it names one by number. */
function valuesAt(value: unknown, [step, ...rest]: string[]): unknown[] {
  if (Array.isArray(value) && !/^\d+$/.test(step ?? "")) {
    return value.flatMap((item) => valuesAt(item, step === undefined ? [] : [step, ...rest]));
  }
  if (step === undefined) return [value];
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, step);
  return has ? valuesAt((value as Record<string, unknown>)[step], rest) : [];
}

const textsAt = (facts: Facts, path: string): string[] =>
  valuesAt(facts, path.split(".")).map((value) => (typeof value === "string" ? value : JSON.stringify(value)));

const numberIn = (text: string): number => (text.trim() ? Number(text) : Number.NaN);

function holds({ test, value }: Condition, found: string[]): boolean {
  const wanted = String(value).toLowerCase();
  const some = (check: (text: string) => boolean): boolean => found.some((text) => check(text.toLowerCase()));
  switch (test) {
    case "is":
      return some((text) => text === wanted);
    case "is_not":
      return !some((text) => text === wanted);
    case "contains":
      return some((text) => text.includes(wanted));
    case "above":
      return some((text) => numberIn(text) > numberIn(wanted));
    case "below":
      return some((text) => numberIn(text) < numberIn(wanted));
  }
}

/** Why the facts do not meet the conditions, if they do not. */
export function unmet(conditions: Condition[], facts: Facts): string | undefined {
  for (const condition of conditions) {
    const found = textsAt(facts, condition.fact);
    if (holds(condition, found)) continue;
    return found.length > 0
      ? `${condition.fact} was ${clip(found.map((text) => `“${text}”`).join(", "), 200)}.`
      : `It had no ${condition.fact}.`;
  }
  return undefined;
}

/** Puts each fact in the place of its `{{name}}`. What is filled in is not read again. */
export const fillIn = (template: string, facts: Facts): string =>
  template.replace(/\{\{([^{}]{1,200})\}\}/g, (_all, path: string) =>
    clip(textsAt(facts, path.trim()).join(", "), 500),
  );
