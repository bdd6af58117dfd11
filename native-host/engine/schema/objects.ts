import { literal, type Sequence } from "../grammar/grammar.ts";
import { type Alternative, collect } from "./alternatives.ts";
import type { Compilation, Place } from "./compilation.ts";
import type { Notation } from "./notation.ts";
import { toRegExp } from "./patterns.ts";
import type { Keywords, Schema } from "./read-schema.ts";
import { stringRule } from "./strings.ts";

/** Any order with no repeats takes a rule for each subset of the properties. */
const mostInAnyOrder = 7;
const mostProperties = 500;
/** llama.cpp refuses a grammar whose rules begin with one another over 256 deep. */
const skipsPerRule = 8;

export type Property = { name: string; required: boolean; schemas: Schema[] };

/** In the order in which they are written. */
export function propertiesOf(all: Alternative, { sortsKeys }: Pick<Notation, "sortsKeys"> = {}): Property[] {
  const required = new Set(collect(all, "required").flat());
  const names = [...new Set([...collect(all, "properties").flatMap(Object.keys), ...required])];
  if (sortsKeys) names.sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
  return names.map((name) => ({
    name,
    required: required.has(name),
    schemas: all.flatMap((node) => schemasFor(name, node)),
  }));
}

function schemasFor(
  name: string,
  { properties = {}, patternProperties = {}, additionalProperties }: Keywords,
): Schema[] {
  const schemas = [
    ...(Object.hasOwn(properties, name) ? [properties[name] ?? true] : []),
    ...Object.entries(patternProperties).flatMap(([pattern, schema]) => (toRegExp(pattern).test(name) ? [schema] : [])),
  ];
  return schemas.length > 0 ? schemas : [additionalProperties ?? true];
}

export function objectRule(compilation: Compilation, all: Alternative, place: Place): number {
  const { grammar } = compilation;
  const { object: layout, spellKey } = place.notation;
  const properties = propertiesOf(all, place.notation);
  if (properties.length > mostProperties) {
    compilation.loosen("properties");
    return objectRule(compilation, [], { ...place, outermost: false });
  }
  const members = properties.map(({ name, schemas }) =>
    grammar.rule([layout.member(literal(spellKey(name)), compilation.inner(schemas, place))]),
  );
  const extra = grammar.rule(extraMembers(compilation, all, properties, place));
  const extras = grammar.machine(0, (_, go) => [[layout.close], [layout.separator, extra, go(0)]]);
  const before = (first: boolean): string => (first ? layout.open : layout.separator);
  const ending = (first: boolean): Sequence[] => (first ? [[layout.empty], [layout.open, extra, extras]] : [[extras]]);

  if (place.outermost && properties.length <= mostInAnyOrder) {
    return grammar.machine(0, (written, go) => {
      const left = [...members.entries()].filter(([index]) => !(written & (1 << index)));
      return [
        ...left.map(([index, member]) => [before(written === 0), member, go(written | (1 << index))]),
        ...(left.some(([index]) => properties[index]?.required) ? [] : ending(written === 0)),
      ];
    });
  }
  return grammar.machine({ index: 0, first: true }, ({ index, first }, go) => {
    const alternatives: Sequence[] = [];
    for (const [offset, member] of members.slice(index, index + skipsPerRule).entries()) {
      alternatives.push([before(first), member, go({ index: index + offset + 1, first: false })]);
      if (properties[index + offset]?.required) return alternatives;
    }
    const next = index + skipsPerRule;
    return [...alternatives, ...(next < members.length ? [[go({ index: next, first })]] : ending(first))];
  });
}

/** An object that lists its properties gets no others unless it says so. Models invent them, and callers ignore them. */
function extraMembers(compilation: Compilation, all: Alternative, properties: Property[], place: Place): Sequence[] {
  const { keys, object: layout } = place.notation;
  const taken = properties.map(({ name }) => name);
  const nameRules = compilation.alternatives.of(collect(all, "propertyNames"));
  const member = (keyRules: Alternative, schemas: Schema[]): Sequence[] => {
    const key = compilation.grammar.rule(
      nameRules.map((names) => {
        const [listed] = collect(names, "enum");
        if (!listed) return [stringRule(compilation, [...names, ...keyRules], keys, taken)];
        const free = listed.map(String).filter((name) => !taken.includes(name));
        return [compilation.grammar.choice(free.map((name) => [place.notation.spellKey(name)]))];
      }),
    );
    return [layout.member(key, compilation.inner(schemas, place))];
  };
  const patterned = collect(all, "patternProperties").flatMap(Object.entries<Schema>);
  const additional = collect(all, "additionalProperties");
  const listsThem = collect(all, "properties").some((listed) => place.outermost || Object.keys(listed).length > 0);
  const open = additional.length > 0 ? !additional.includes(false) : !listsThem && patterned.length === 0;
  return [
    ...patterned.flatMap(([pattern, schema]) => member([{ $comment: "", pattern }], [schema])),
    ...(open ? member([], additional) : []),
  ];
}
