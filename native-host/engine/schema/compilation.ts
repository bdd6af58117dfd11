import type { Grammar } from "../grammar/grammar.ts";
import { Alternatives } from "./alternatives.ts";
import type { Notation } from "./notation.ts";
import type { Schema, SchemaDocument } from "./read-schema.ts";

/** For all of a request's schemas together. Past it, what is left to compile is held only to being well-formed. */
const mostRules = 50_000;
const mostEffort = 25_000;

export type Place = {
  notation: Notation;
  /** How many readings of the text so far llama.cpp may be following at once. Its cost grows with their square. */
  readings: number;
  /** The object of a call's arguments. */
  outermost?: boolean;
};

type CompileValue = (compilation: Compilation, schemas: Schema[], place: Place) => number;

/** One schema on its way into a grammar. */
export class Compilation {
  readonly grammar: Grammar;
  readonly alternatives: Alternatives;
  /** The keywords that the grammar does not fully hold. */
  readonly loosened = new Set<string>();
  readonly #compileValue: CompileValue;

  constructor(grammar: Grammar, document: SchemaDocument, compileValue: CompileValue) {
    this.grammar = grammar;
    this.alternatives = new Alternatives(document, () => this.loosen("anyOf"));
    this.#compileValue = compileValue;
  }

  get spent(): boolean {
    return this.grammar.size > mostRules;
  }

  loosen(keyword: string): void {
    this.loosened.add(keyword);
  }

  /** Takes so many rules from what a request may spend on lengths and patterns, if that much is left. */
  afford(rules: number): boolean {
    if (this.grammar.effort + rules > mostEffort) return false;
    this.grammar.effort += rules;
    return true;
  }

  /** The rule for a value that an object or array at `place` holds. */
  inner(schemas: Schema[], { notation, readings }: Place): number {
    return this.#compileValue(this, schemas, { notation: notation.inner ?? notation, readings });
  }
}
