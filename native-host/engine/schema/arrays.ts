import type { Sequence } from "../grammar/grammar.ts";
import { type Alternative, collect } from "./alternatives.ts";
import type { Compilation, Place } from "./compilation.ts";

const mostCounted = 1000;

export function arrayRule(compilation: Compilation, all: Alternative, place: Place): number {
  const counted = (keyword: "minItems" | "maxItems"): number[] => {
    const counts = collect(all, keyword);
    if (counts.every((count) => count <= mostCounted && compilation.afford(count))) return counts;
    compilation.loosen(keyword);
    return [];
  };
  const least = Math.max(0, ...counted("minItems"));
  const most = Math.min(...counted("maxItems"));
  const tupleLength = Math.max(0, ...collect(all, "prefixItems").map((items) => items.length));
  if (tupleLength > mostCounted) {
    compilation.loosen("prefixItems");
    return arrayRule(compilation, [], place);
  }
  // From here on every position is like the last.
  const settled = Number.isFinite(most) ? most : Math.max(1, least, tupleLength);

  return compilation.grammar.machine(0, (count, go) => {
    const open = count === 0 ? ['"["'] : [];
    const alternatives: Sequence[] = count >= least ? [[...open, 'ws "]"']] : [];
    if (count >= most) return alternatives;
    const item = compilation.inner(
      all.map(({ prefixItems, items }) => prefixItems?.[count] ?? items ?? true),
      place,
    );
    return [...alternatives, [count === 0 ? '"[" ws' : '"," ws', item, go(Math.min(count + 1, settled))]];
  });
}
