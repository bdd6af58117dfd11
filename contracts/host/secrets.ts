import { z } from "zod";

const named = z.object({ name: z.string() });

export const secretMethods = {
  get: { input: named, output: z.string().nullable() },
  set: { input: named.extend({ value: z.string() }), output: z.null() },
  remove: { input: named, output: z.null() },
};
