/**
 * What the dialects' schemas share. A request's schema lists only the fields that Roost honours or refuses. Parsing
 * drops any other, and the handler names each dropped one in a warning.
 */
import { z } from "zod";

/** Clients send null for a field that they leave unset. */
export function maybe<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined, z.input<Schema> | null | undefined>> {
  return schema
    .nullish()
    .transform((value) => value ?? undefined)
    .optional();
}

/** A field whose absence would change what the answer means, so that a warning is not enough. */
export function refused(wayOut: string): z.ZodOptional<z.ZodNull> {
  return z.null(`This is not supported. ${wayOut}`).optional().describe("Not supported");
}

export function textOr<Part extends z.ZodType>(part: Part): z.ZodUnion<[z.ZodString, z.ZodArray<Part>]> {
  return z.union([z.string(), z.array(part)]);
}

export const modelName = z.string().min(1).max(512).describe("An id from /models, or `default`");
export const stopSequences = z.array(z.string().max(1000)).max(64);
export const alternatives = z.int().min(0).max(20);
export const maxTools = 1024;

export const samplingFields = {
  temperature: maybe(z.number().min(0).max(2)),
  top_p: maybe(z.number().min(0).max(1)),
  top_k: maybe(z.int()),
  min_p: maybe(z.number().min(0).max(1)),
  seed: maybe(z.number()),
  presence_penalty: maybe(z.number().min(-2).max(2)),
  frequency_penalty: maybe(z.number().min(-2).max(2)),
  repeat_penalty: maybe(z.number().positive()),
};
export type Sampling = z.infer<z.ZodObject<typeof samplingFields>>;

export const warnings = z.array(z.string()).optional().describe("What was not honoured; also in `x-roost-warnings`");
