import { refuse } from "../check-request.ts";
import { deepestSchema, type Keywords, type Schema, type SchemaDocument } from "./read-schema.ts";

const mostAlternatives = 1000;

/** Schemas that one value must all fit. Their `$ref`, `allOf`, `anyOf` and `oneOf` are already accounted for. */
export type Alternative = Keywords[];

/** Multiplies a document's combinators out. `oneOf` counts as `anyOf`. */
export class Alternatives {
  readonly #document: SchemaDocument;
  readonly #onTooMany: () => void;
  readonly #known = new Map<string, Alternative[]>();
  readonly #entered = new Set<string>();

  constructor(document: SchemaDocument, onTooMany: () => void) {
    this.#document = document;
    this.#onTooMany = onTooMany;
  }

  /** The ways to fit all of `schemas`. */
  of(schemas: Schema[]): Alternative[] {
    return this.#multiply(schemas.map((schema) => this.#expand(schema)));
  }

  #expand(schema: Schema): Alternative[] {
    if (typeof schema === "boolean") return schema ? [[]] : [];
    const { $comment: path, $ref = "", allOf = [], anyOf, oneOf } = schema;
    const known = this.#known.get(path);
    if (known) return known;
    if (this.#entered.has(path) || this.#entered.size > deepestSchema) {
      refuse(path, `Its $ref leads back to it, or ${deepestSchema} deep, without entering a property or an item.`);
    }
    this.#entered.add(path);
    const result = this.#multiply([
      [[schema]],
      ...[this.#document.targets.get($ref) ?? true, ...allOf].map((part) => this.#expand(part)),
      ...[anyOf, oneOf].map((options = [true]) => options.flatMap((option) => this.#expand(option))),
    ]);
    this.#entered.delete(path);
    this.#known.set(path, result);
    return result;
  }

  #multiply(factors: Alternative[][]): Alternative[] {
    return factors.reduce(
      (product, factor) => {
        if (product.length * factor.length <= mostAlternatives) {
          return product.flatMap((left) => factor.map((right) => [...new Set([...left, ...right])]));
        }
        this.#onTooMany();
        return product;
      },
      [[]],
    );
  }
}

export function collect<Key extends keyof Keywords>(all: Alternative, key: Key): NonNullable<Keywords[Key]>[] {
  return all.map((node) => node[key]).filter((value) => value !== undefined) as NonNullable<Keywords[Key]>[];
}
