import type { z } from "zod";

/** A host method answers once (`output`) or streams (`chunk`). */
export type Method = { input: z.ZodType; output: z.ZodType } | { input: z.ZodType; chunk: z.ZodType };
export type Methods = Record<string, Method>;

type Answer<M extends Method> = M extends { chunk: infer Chunk extends z.ZodType }
  ? AsyncIterable<z.output<Chunk>>
  : M extends { output: infer Output extends z.ZodType }
    ? Promise<z.output<Output>>
    : never;

/** A capability as the host implements it and as the worker calls it. Aborting the signal cancels the work. */
export type Capability<Declared extends Methods> = {
  [Name in keyof Declared]: (input: z.output<Declared[Name]["input"]>, signal?: AbortSignal) => Answer<Declared[Name]>;
};
