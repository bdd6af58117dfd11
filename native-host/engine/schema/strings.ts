import { CharSet, DFA } from "refa";
import { characterClass, type Grammar, literal, type Sequence } from "../grammar/grammar.ts";
import { type Alternative, collect } from "./alternatives.ts";
import type { Compilation } from "./compilation.ts";
import { formatPatterns } from "./formats.ts";
import type { TextForm } from "./notation.ts";
import { alphabet, mostStates, patternAutomaton, textsOtherThan, textsWithout } from "./patterns.ts";

/** A length is counted by a rule for each state and each count. */
const mostCountingRules = 4100;

const characters = (...ranges: [number, number][]): CharSet =>
  CharSet.empty(alphabet.maxCharacter).union(ranges.map(([min, max]) => ({ min, max })));
const surrogates = characters([0xd800, 0xdfff]);
const needingEscapes = characters([0, 0x1f], [0x22, 0x22], [0x5c, 0x5c]);

const hex = "[0-9a-fA-F]";
/** A pair of surrogates is one character, and half of one is none. */
const anyEscape = [
  String.raw`["\\/bfnrt]`,
  `"u" ([0-9a-cA-CefEF] ${hex} | [dD] [0-7]) ${hex} ${hex}`,
  String.raw`"u" [dD] [89abAB] ${hex} ${hex} "\\u" [dD] [c-fC-F] ${hex} ${hex}`,
];

export function stringRule(compilation: Compilation, all: Alternative, form: TextForm, except: string[] = []): number {
  const { grammar } = compilation;
  const patterns = collect(all, "pattern");
  const formats = collect(all, "format").flatMap((format) => formatPatterns.get(format) ?? []);
  let least = Math.max(0, ...collect(all, "minLength"));
  let most = Math.min(...collect(all, "maxLength"));

  return grammar.named(`string ${JSON.stringify([form.name, patterns, formats, least, most, except])}`, () => {
    if (least > most) return [];
    let automaton = form.forbidden ? textsWithout(form.forbidden) : patternAutomaton(form.pattern ?? "").automaton;
    const narrow = (keyword: string, build: () => { automaton: DFA; exact: boolean }): void => {
      let exact = false;
      // An attempt may cost this much, whether or not it succeeds.
      if (compilation.afford(mostStates)) {
        try {
          const next = build();
          automaton = DFA.fromIntersection(automaton, next.automaton, new DFA.LimitedNodeFactory(mostStates));
          compilation.afford(automaton.countNodes() - mostStates);
          exact = next.exact;
        } catch {
          // It has a back-reference, or too many states.
        }
      }
      if (!exact) compilation.loosen(keyword);
    };
    for (const pattern of formats) narrow("format", () => patternAutomaton(pattern));
    for (const pattern of patterns) narrow("pattern", () => patternAutomaton(pattern));
    if (except.length > 0) narrow("additionalProperties", () => ({ automaton: textsOtherThan(except), exact: true }));

    automaton.removeUnreachable();
    const nodes = [...automaton.nodes()];
    const countable = (length: number): boolean =>
      length * nodes.length <= mostCountingRules && compilation.afford(length * nodes.length);
    if (Number.isFinite(most) && !countable(most)) {
      if (most < nodes.length || !automaton.isFinite) compilation.loosen("maxLength");
      most = Number.POSITIVE_INFINITY;
    }
    if (!Number.isFinite(most) && !countable(least)) {
      compilation.loosen("minLength");
      least = 0;
    }
    const indexes = new Map(nodes.map((node, index) => [node, index]));
    const moves = nodes.map((node) =>
      [...node.out.invert(alphabet.maxCharacter)].map(([next, set]) => ({
        node: indexes.get(next) ?? 0,
        rule: characterRule(grammar, set, form.escaped),
      })),
    );
    const finals = nodes.map((node) => automaton.finals.has(node));
    const body = grammar.machine({ node: indexes.get(automaton.initial) ?? 0, length: 0 }, (state, go) => {
      const length = Math.min(state.length + 1, Number.isFinite(most) ? most : least);
      const onward = state.length < most ? (moves[state.node] ?? []) : [];
      const endings = finals[state.node] && state.length >= least ? [[literal(form.quote)]] : [];
      return [...endings, ...onward.map(({ node, rule }) => [rule, go({ node, length })])];
    });
    return [[literal(form.quote), body]];
  });
}

function characterRule(grammar: Grammar, set: CharSet, escaped: boolean): number {
  return grammar.named(`character ${escaped} ${set.toRangesString()}`, () => {
    const plain = set.without(escaped ? surrogates.union(needingEscapes) : surrogates);
    const alternatives: Sequence[] = plain.isEmpty ? [] : [[characterClass(plain.ranges)]];
    if (!escaped) return alternatives;
    const escapes = set.isAll
      ? grammar.rule(anyEscape.map((form) => [form]))
      : grammar.choice(
          Array.from(set.intersect(needingEscapes).characters(), (code) => [
            JSON.stringify(String.fromCharCode(code)).slice(2, -1),
          ]),
        );
    return [...alternatives, [literal("\\"), escapes]];
  });
}
