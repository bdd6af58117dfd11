import type { Grammar, Sequence } from "../grammar/grammar.ts";
import { type Alternative, collect } from "./alternatives.ts";
import type { Compilation } from "./compilation.ts";

/** A double holds about this many digits, and a small model may never stop writing more. */
const mostDigits = 16;
const largestDivisor = 100;

type Bound = { value: number; open: boolean };
type Range = { low: Bound; high: Bound; decimals: number; divisor: number };

export function numberRule(compilation: Compilation, all: Alternative, integer: boolean): number {
  const { grammar } = compilation;
  const low = tightest(collect(all, "minimum"), collect(all, "exclusiveMinimum"));
  const high = negate(
    tightest(...(["maximum", "exclusiveMaximum"] as const).map((key) => collect(all, key).map((n) => -n))),
  );
  let decimals = integer ? 0 : mostDigits;
  let divisor = 1;
  for (const step of collect(all, "multipleOf")) {
    const places = digitsOf(step).fraction.length;
    decimals = Math.min(decimals, places);
    if (places === 0 && step * divisor <= largestDivisor && divisor === 1) divisor = step;
    else if (step !== Number(`1e-${places}`)) compilation.loosen("multipleOf");
  }
  const range = { low, high, decimals, divisor };
  return grammar.named(`number ${JSON.stringify(range)}`, () => {
    if (decimals === mostDigits && low.value === Number.NEGATIVE_INFINITY && high.value === Number.POSITIVE_INFINITY) {
      return [['"-"? ("0" | [1-9] [0-9]{0,15}) ("." [0-9]{1,16})? ([eE] [+-]? [0-9]{1,2})?']];
    }
    const below = { ...range, low: high.value < 0 ? negate(high) : { value: 0, open: true }, high: negate(low) };
    const above = { ...range, low: low.value < 0 ? { value: 0, open: false } : low };
    return [
      ...magnitudes(grammar, above).map((rule) => [rule]),
      ...magnitudes(grammar, below).map((rule) => ['"-"', rule]),
    ];
  });
}

function tightest(closed: number[] = [], open: number[] = []): Bound {
  const value = Math.max(...closed, ...open);
  return { value, open: open.includes(value) };
}

function negate({ value, open }: Bound): Bound {
  return { value: -value, open };
}

function digitsOf(value: number): { whole: string; fraction: string } {
  const text = Math.abs(value).toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 21 });
  const [whole = "", fraction = ""] = text.split(".");
  return { whole, fraction };
}

/** Decimals in a range that is not below zero: one rule for each length of the whole part. */
function magnitudes(grammar: Grammar, range: Range): number[] {
  const { low, high, divisor } = range;
  if (low.value > high.value) return [];
  const least = digitsOf(low.value);
  const longest = Math.max(mostDigits, least.whole.length + 1);
  const capped = high.value >= 10 ** longest;
  const most = capped ? { whole: "9".repeat(longest), fraction: "" } : digitsOf(high.value);
  const [lowDigits, highDigits] = [least.whole + least.fraction, most.whole + most.fraction];

  return Array.from({ length: most.whole.length - least.whole.length + 1 }, (_, extra) => {
    const length = least.whole.length + extra;
    // Past a double's precision, a number just inside an open bound would be read as the bound.
    const decimals =
      range.decimals < mostDigits
        ? range.decimals
        : Math.max(mostDigits - 1 - length, least.fraction.length + 1, most.fraction.length + 1);
    /** `onLow` and `onHigh`: the digits so far are those of that bound. `left` counts down to the decimal point. */
    const state = (left: number, onLow: boolean, onHigh: boolean, remainder: number, first = false): number => {
      const at = length - left;
      const [lowRest, highRest] = [onLow && lowDigits.slice(at), onHigh && highDigits.slice(at)];
      const key = [
        left,
        lowRest,
        highRest,
        onLow && low.open,
        onHigh && high.open,
        remainder,
        divisor,
        decimals,
        first,
      ];
      return grammar.named(`digits ${JSON.stringify(key)}`, () => {
        const alternatives: Sequence[] = [];
        const clearsLow = lowRest === false || (!low.open && !/[1-9]/.test(lowRest));
        const clearsHigh = highRest === false || !high.open || /[1-9]/.test(highRest);
        if (left <= 0 && clearsLow && clearsHigh && remainder === 0) alternatives.push([]);
        if (left <= -decimals) return alternatives;
        const from = Math.max(lowRest ? Number(lowRest[0]) : 0, first && length > 1 ? 1 : 0);
        const to = highRest === false ? 9 : Number(highRest[0] ?? 0);
        const digits = Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
        const moves = Map.groupBy(digits, (digit) =>
          state(left - 1, onLow && digit === from, onHigh && digit === to, (remainder * 10 + digit) % divisor),
        );
        const point = left === 0 ? ['"."'] : [];
        return [...alternatives, ...[...moves].map(([next, group]) => [...point, `[${group.join("")}]`, next])];
      });
    };
    return state(length, extra === 0, !capped && length === most.whole.length, 0, true);
  });
}
