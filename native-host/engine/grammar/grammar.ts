/** A rule by its number, or GBNF that names no rule but `ws`. */
export type Term = number | string;
export type Sequence = Term[];

/** Bounded, because a small model that is allowed white space may never write anything else. */
const whiteSpace = String.raw`ws ::= (" " | "\n"{1,2} [ \t]{0,20})?`;

/** Builds GBNF, llama.cpp's grammar notation. A rule with no alternatives matches nothing. */
export class Grammar {
  /** Work on lengths and patterns so far, in rules. It is counted ahead, since the rules are built later. */
  effort = 0;
  readonly #rules: Sequence[][] = [];
  readonly #named = new Map<string, number>();
  readonly #unbuilt: (() => void)[] = [];

  get size(): number {
    return this.#rules.length;
  }

  rule(alternatives: Sequence[]): number {
    return this.#rules.push(alternatives) - 1;
  }

  /** One rule per key. It is built later, so rules can be recursive and chains of them cost no stack. */
  named(key: string, build: () => Sequence[]): number {
    const known = this.#named.get(key);
    if (known !== undefined) return known;
    const rule = this.rule([]);
    this.#named.set(key, rule);
    this.#unbuilt.push(() => {
      this.#rules[rule] = build();
    });
    return rule;
  }

  /** A rule for each state that is reached from `start`. States are told apart by their JSON. */
  machine<State>(start: State, moves: (state: State, go: (next: State) => number) => Sequence[]): number {
    const machine = this.rule([]);
    const go = (state: State): number => this.named(`${machine} ${JSON.stringify(state)}`, () => moves(state, go));
    return go(start);
  }

  /** One of many texts, each with what follows it. Shared beginnings are joined, so that few are tried at once. */
  choice(entries: [text: string, ...rest: Sequence][]): number {
    const groups = Map.groupBy(entries, ([text]) => text.codePointAt(0));
    return this.rule(
      [...groups].flatMap(([first, group]): Sequence[] => {
        if (first === undefined || group.length === 1) return group.map(([text, ...rest]) => [literal(text), ...rest]);
        const shared = group.map(([text]) => text).reduce(sharedBeginning);
        return [[literal(shared), this.choice(group.map(([text, ...rest]) => [text.slice(shared.length), ...rest]))]];
      }),
    );
  }

  /** The rules that some finite text matches. */
  satisfiable(): Set<number> {
    for (const build of this.#unbuilt) build();
    this.#unbuilt.length = 0;
    const found = new Set<number>();
    const waiting: { rule: number; missing: number }[][] = this.#rules.map(() => []);
    for (const [rule, alternatives] of this.#rules.entries()) {
      for (const needs of alternatives.map(rulesIn)) {
        const entry = { rule, missing: needs.length };
        for (const need of needs) waiting[need]?.push(entry);
        if (needs.length === 0) found.add(rule);
      }
    }
    for (const rule of found) for (const entry of waiting[rule] ?? []) if (--entry.missing === 0) found.add(entry.rule);
    return found;
  }

  /** Leaves out every path that cannot be finished, since a model that took one would have no token to write. */
  toGbnf(root: number): string {
    const satisfiable = this.satisfiable();
    const spell = (term: Term): string => (typeof term === "number" ? `r${term}` : term);
    const lines = [`root ::= r${root}`, whiteSpace];
    const reached = new Set([root]);
    for (const rule of reached) {
      const alternatives = (this.#rules[rule] ?? []).filter((terms) => rulesIn(terms).every((r) => satisfiable.has(r)));
      for (const next of alternatives.flatMap(rulesIn)) reached.add(next);
      lines.push(`r${rule} ::= ${alternatives.map((terms) => terms.map(spell).join(" ").trim() || '""').join(" | ")}`);
    }
    return `${lines.join("\n")}\n`;
  }
}

export function literal(text: string): string {
  return `"${text.replace(/[^ -~]|["\\]/gu, (character) => escaped(character.codePointAt(0) ?? 0))}"`;
}

export function characterClass(ranges: readonly { min: number; max: number }[]): string {
  return `[${ranges.map(({ min, max }) => (min === max ? escaped(min) : `${escaped(min)}-${escaped(max)}`)).join("")}]`;
}

export function noneOf(characters: Iterable<string>): string {
  return `[^${Array.from(characters, (character) => escaped(character.codePointAt(0) ?? 0)).join("")}]`;
}

function escaped(code: number): string {
  return code < 256 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\U${code.toString(16).padStart(8, "0")}`;
}

function rulesIn(terms: Sequence): number[] {
  return terms.filter((term) => typeof term === "number");
}

function sharedBeginning(one: string, other: string): string {
  let length = 0;
  for (const character of one) {
    if (!other.startsWith(character, length)) break;
    length += character.length;
  }
  return one.slice(0, length);
}
