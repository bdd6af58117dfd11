/** Follows the GBNF that `Grammar` writes. llama.cpp says only whether a token fits; this says what may come next. */

type Characters = { ranges: [min: number, max: number][]; negated: boolean };
/** A term and what follows it in its rule. A term that is not characters is a choice, read when first reached. */
type Link = { term: Characters | (() => (Link | undefined)[]); next: Link | undefined };
/** One reading of the text so far. Equal readings are one object. With no link, the text may end. */
type Stack = { link?: Link; below?: Stack; above: Map<Link, Stack> };

const lexeme = /"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d+)?\}|\w+|\S/g;
const spelling = /\\x(..)|\\u(.{4})|\\U(.{8})|\\(.)|./gsu;
const shortEscapes: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const mostReadings = 512;

/** A place in a grammar. Past text that does not fit, or has too many readings, nothing is allowed. */
export class Walker {
  readonly #stacks: Stack[];

  private constructor(starts: Stack[]) {
    const reached = new Set(starts);
    for (const { link, below } of reached) {
      if (!link || !below || typeof link.term !== "function" || reached.size > mostReadings) continue;
      for (const first of link.term()) reached.add(push(push(below, link.next), first));
    }
    this.#stacks =
      reached.size > mostReadings ? [] : [...reached].filter((one) => typeof one.link?.term !== "function");
  }

  static start(gbnf: string): Walker {
    return new Walker([push({ above: new Map() }, { term: readRules(gbnf)("root"), next: undefined })]);
  }

  get lost(): boolean {
    return this.#stacks.length === 0;
  }

  after(text: string): Walker {
    let walker: Walker = this;
    for (const character of text) {
      const moved = walker.#stacks.flatMap(({ link, below }) =>
        link && below && matches(link, character) ? [push(below, link.next)] : [],
      );
      walker = new Walker(moved);
    }
    return walker;
  }

  allows(character: string): boolean {
    return this.#stacks.some(({ link }) => link && matches(link, character));
  }

  /** The one character that can come next, leaving aside those in `ignored`. */
  only(ignored: string): string | undefined {
    const found = new Set<string>();
    for (const { link } of this.#stacks) {
      if (!link || typeof link.term === "function" || link.term.negated) return undefined;
      for (const [min, max] of link.term.ranges) {
        if (min !== max) return undefined;
        found.add(String.fromCodePoint(min));
      }
    }
    const left = [...found].filter((character) => !ignored.includes(character));
    return left.length === 1 ? left[0] : undefined;
  }
}

function push(below: Stack, link: Link | undefined): Stack {
  if (!link) return below;
  const stack = below.above.get(link) ?? { link, below, above: new Map() };
  below.above.set(link, stack);
  return stack;
}

function matches({ term }: Link, character: string): boolean {
  const code = character.codePointAt(0) ?? 0;
  return typeof term !== "function" && term.ranges.some(([min, max]) => min <= code && code <= max) !== term.negated;
}

function readRules(gbnf: string): (name: string) => Link["term"] {
  const sources = new Map(gbnf.split("\n").map((line) => [line.slice(0, line.indexOf(" ")), line]));
  const read = new Map<string, (Link | undefined)[]>();
  const rule = (name: string) => () => {
    const source = sources.get(name)?.slice(`${name} ::=`.length) ?? "";
    const alternatives = read.get(name) ?? choice((source.match(lexeme) ?? []).values());
    read.set(name, alternatives);
    return alternatives;
  };
  /** Reads up to the end of a rule or of a group. */
  const choice = (words: Iterator<string>): (Link | undefined)[] => {
    let terms: Link["term"][] = [];
    const alternatives = [terms];
    for (let word = words.next().value; word !== undefined && word !== ")"; word = words.next().value) {
      if (word === "|") {
        terms = [];
        alternatives.push(terms);
      } else if (/^[?*+{]/.test(word)) terms.push(repeated(terms.pop() ?? oneOf([]), word));
      else if (word === "(") terms.push(oneOf(choice(words)));
      else terms.push(/^\w/.test(word) ? rule(word) : terminal(word));
    }
    return alternatives.map((one) => chain(one));
  };
  return rule;
}

function oneOf(alternatives: (Link | undefined)[]): Link["term"] {
  return () => alternatives;
}

function chain(terms: Link["term"][], last?: Link): Link | undefined {
  return terms.reduceRight<Link | undefined>((next, term) => ({ term, next }), last);
}

function repeated(term: Link["term"], count: string): Link["term"] {
  const bounds = { "?": [0, 1], "*": [0, 0], "+": [1, 1] }[count] ?? count.slice(1, -1).split(",").map(Number);
  const [least = 0, most = least] = bounds;
  const loop: Link = { term: () => [undefined, { term, next: loop }], next: undefined };
  let optional = "*+".includes(count) ? loop : undefined;
  for (let more = least; more < most; more++) optional = chain([oneOf([undefined, { term, next: optional }])]);
  return oneOf([chain(Array(least).fill(term), optional)]);
}

function terminal(word: string): Link["term"] {
  if (word === ".") return { ranges: [], negated: true };
  const negated = word.startsWith("[^");
  const letters = Array.from(word.slice(negated ? 2 : 1, -1).matchAll(spelling), ([whole, x, u, wide, short]) => {
    const hex = x ?? u ?? wide;
    const code = hex
      ? Number.parseInt(hex, 16)
      : ((short ? (shortEscapes[short] ?? short) : whole).codePointAt(0) ?? 0);
    return { code, dash: whole === "-" };
  });
  if (word.startsWith('"')) return oneOf([chain(letters.map(({ code }) => ({ ranges: [[code, code]], negated })))]);
  const ranges: Characters["ranges"] = [];
  for (let at = 0; at < letters.length; at++) {
    const min = letters[at]?.code ?? 0;
    if (letters[at + 1]?.dash && at + 2 < letters.length) at += 2;
    ranges.push([min, letters[at]?.code ?? min]);
  }
  return { ranges, negated };
}
