/** Regular expressions as deterministic automata, which give a grammar one way to read each character. */
import { CharSet, type Concatenation, DFA, type Element, JS, NFA, type NoParent } from "refa";

export const mostStates = 2000;
export const alphabet = { maxCharacter: 0x10ffff };

type Branch = NoParent<Concatenation>;

/** A pattern written for another language may escape characters that Unicode mode does not let it. */
export function toRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}

/**
 * The texts in which `pattern` finds a match, or more if `exact` is false: look-arounds and word boundaries are
 * left out. Throws on a back-reference, or past `mostStates`.
 */
export function patternAutomaton(pattern: string): { automaton: DFA; exact: boolean } {
  const parser = JS.Parser.fromLiteral(toRegExp(pattern));
  const { expression } = parser.parse({ backreferences: "throw", maxBackreferenceWords: 0, maxNodes: mostStates });
  let exact = true;
  const widen = (branch: Branch): Branch => ({
    type: "Concatenation",
    elements: branch.elements.flatMap((element): NoParent<Element>[] => {
      if (element.type === "CharacterClass")
        return [{ ...element, characters: element.characters.resize(alphabet.maxCharacter) }];
      if (element.type === "Alternation" || element.type === "Quantifier") {
        return [{ ...element, alternatives: element.alternatives.map(widen) }];
      }
      exact = false;
      return [];
    }),
  });
  const branches = expression.alternatives.map((branch) => widen(unanchor(unanchor(branch, "behind"), "ahead")));
  const loose = NFA.fromRegex(branches, alphabet, {}, new NFA.LimitedNodeFactory(2 * mostStates));
  const automaton = DFA.fromFA(loose, new DFA.LimitedNodeFactory(mostStates));
  automaton.minimize();
  return { automaton, exact };
}

export function textsWithout(text: string): DFA {
  const { automaton } = patternAutomaton(RegExp.escape(text));
  automaton.complement();
  return automaton;
}

export function textsOtherThan(texts: string[]): DFA {
  const words = texts.map((text) => Array.from(text, (character) => character.codePointAt(0) ?? 0));
  const automaton = DFA.fromWords(words, alphabet, new DFA.LimitedNodeFactory(mostStates));
  automaton.complement();
  return automaton;
}

/** Drops the anchor at one end of a branch, or lets any text stand there if it has none. */
function unanchor(branch: Branch, side: "behind" | "ahead"): Branch {
  const at = side === "behind" ? 0 : -1;
  const edge = branch.elements.at(at);
  if (edge?.type === "Alternation") {
    const alternatives = edge.alternatives.map((inner) => unanchor(inner, side));
    return { ...branch, elements: branch.elements.with(at, { ...edge, alternatives }) };
  }
  if (edge && isAnchor(edge, side)) return { ...branch, elements: branch.elements.toSpliced(at, 1) };
  const anyCharacter = { type: "CharacterClass", characters: CharSet.all(alphabet.maxCharacter) } as const;
  const anyText: NoParent<Element> = {
    type: "Quantifier",
    lazy: false,
    min: 0,
    max: Number.POSITIVE_INFINITY,
    alternatives: [{ type: "Concatenation", elements: [anyCharacter] }],
  };
  return { ...branch, elements: side === "behind" ? [anyText, ...branch.elements] : [...branch.elements, anyText] };
}

/** The parser writes `^` and `$` as "no character on this side". */
function isAnchor(element: NoParent<Element>, side: "behind" | "ahead"): boolean {
  if (element.type !== "Assertion" || element.kind !== side || !element.negate) return false;
  const [only, ...others] = element.alternatives.flatMap(({ elements }) => elements);
  return others.length === 0 && only?.type === "CharacterClass" && only.characters.isAll;
}
