/** What one OpenAPI document promises that a later one does not keep. Additions break nothing. */

const ceilings = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];
const floors = ["minimum", "exclusiveMinimum", "minLength", "minItems"];

/** One of a union's objects is known by its constant fields. */
function tagOf({ properties = {}, required = [] }) {
  const constants = Object.entries(properties).filter(([, field]) => "const" in field);
  return constants[0] ? constants.map(([name, field]) => `${name}=${field.const}`).join() : required[0];
}

/** Every place in a schema, with the alternatives that are allowed there. */
function placesOf(schema, path, places = new Map(), required = true) {
  const place = places.get(path) ?? { required, options: [] };
  places.set(path, place);
  const union = schema.anyOf ?? schema.oneOf;
  const objects = union?.filter(({ properties }) => properties) ?? [];
  for (const one of [...(union ?? []), ...(schema.allOf ?? [])]) {
    if (objects[1] && one.properties) placesOf(one, `${path}(${tagOf(one) ?? ""})`, places, false);
    else placesOf(one, path, places, required);
  }
  if (union || schema.allOf) return places;
  place.options.push(schema);
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    placesOf(field, `${path}.${name}`, places, schema.required?.includes(name) ?? false);
  }
  for (const [step, inner] of [
    ["[]", schema.items],
    [".*", schema.additionalProperties],
  ]) {
    if (inner && typeof inner === "object") placesOf(inner, path + step, places, false);
  }
  return places;
}

const valuesOf = (schema) => schema.enum ?? ("const" in schema ? [schema.const] : undefined);
const typeCovers = (wide, narrow) =>
  !wide.type ||
  [narrow.type]
    .flat()
    .every((type) => [wide.type].flat().some((one) => one === type || (one === "number" && type === "integer")));

const admits = (now, then) =>
  typeCovers(now, then) &&
  (!valuesOf(now) || (valuesOf(then)?.every((value) => valuesOf(now).includes(value)) ?? false)) &&
  ceilings.every((limit) => (now[limit] ?? Infinity) >= (then[limit] ?? Infinity)) &&
  floors.every((limit) => (now[limit] ?? -Infinity) <= (then[limit] ?? -Infinity)) &&
  (!now.pattern || now.pattern === then.pattern) &&
  (now.additionalProperties !== false || then.additionalProperties === false);

function requestOf({ parameters, requestBody }) {
  const places = new Map();
  for (const { name, schema, required, in: where } of parameters)
    if (where === "query") placesOf(schema, `query.${name}`, places, required);
  for (const [type, { schema = {} }] of Object.entries(requestBody?.content ?? {}))
    placesOf(schema, type.includes("json") ? "body" : "bytes", places);
  return places;
}

function answerOf({ responses }) {
  const places = new Map();
  for (const [status, { content = {} }] of Object.entries(responses)) {
    placesOf({}, status, places);
    for (const [type, { schema }] of Object.entries(content)) placesOf(schema, `${status} ${type}`, places);
  }
  return places;
}

function* breaksOf(then, now) {
  const ways = ({ security }) => security.map((way) => JSON.stringify(way));
  if (now.security[0] && (!then.security[0] || ways(then).some((way) => !ways(now).includes(way))))
    yield "refuses a caller that it took";

  const [took, takes] = [requestOf(then), requestOf(now)];
  for (const [path, { options }] of took) {
    if (!takes.has(path)) yield `no longer takes ${path}`;
    else if (options.some((old) => !takes.get(path).options.some((one) => admits(one, old))))
      yield `takes less in ${path}`;
  }
  for (const [path, { required }] of takes) {
    const parent = path.replace(/\.[^.]*$/, "");
    if (
      required &&
      path !== "body" &&
      !took.get(path)?.required &&
      (took.has(parent) || ["query", "body"].includes(parent))
    )
      yield `now needs ${path}`;
  }

  const gives = answerOf(now);
  for (const [path, { required, options }] of answerOf(then)) {
    const given = gives.get(path);
    if (!given || (required && !given.required)) yield `may not give ${path}`;
    else if (given.options.some((one) => !options.some((old) => typeCovers(old, one))))
      yield `gives another type in ${path}`;
  }
}

const operationsOf = ({ paths }) =>
  new Map(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [
        `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, "{}")}`,
        operation,
      ]),
    ),
  );

export function brokenRoutes(released, current) {
  const now = operationsOf(current);
  return [...operationsOf(released)].flatMap(([name, then]) =>
    now.has(name) ? [...breaksOf(then, now.get(name))].map((what) => `${name} ${what}`) : [`${name} is gone`],
  );
}
