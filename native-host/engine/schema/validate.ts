import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { toRegExp } from "./patterns.ts";
import type { SchemaDocument } from "./read-schema.ts";
import { withinTime } from "./within-time.ts";

const mostSeconds = 2;

const validators = new WeakMap<SchemaDocument, ValidateFunction>();

/** Says how a JSON text fails its whole schema, if it does. */
export function findFault(document: SchemaDocument, text: string): string | undefined {
  const check = (): string | undefined => {
    const validate = validators.get(document) ?? compile(document);
    validators.set(document, validate);
    if (validate(JSON.parse(text))) return undefined;
    const fault = validate.errors?.at(-1);
    return `${fault?.instancePath || "the value"} ${fault?.message}`;
  };
  try {
    return withinTime(mostSeconds, check, () => `it could not be checked in ${mostSeconds} s`);
  } catch (error) {
    return `it could not be checked (${(error as Error).message})`;
  }
}

function compile({ root, targets }: SchemaDocument): ValidateFunction {
  const ajv = new Ajv2020({
    strict: false,
    meta: false,
    validateSchema: false,
    logger: false,
    inlineRefs: false,
    ownProperties: true,
    // 0.07 is a multiple of 0.01, though not in floating point.
    multipleOfPrecision: 9,
    formats: fullFormats,
    code: { optimize: false, regExp: Object.assign((pattern: string) => toRegExp(pattern), { code: "" }) },
  });
  return ajv.compile({ allOf: [root], $defs: { ...[...targets.values()] } });
}
