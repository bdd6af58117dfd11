import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { z } from "zod";
import { parseInput, RoostError } from "../../../contracts/errors.ts";

/** A file's text, or nothing if the model does not come with it. */
export async function readOptionalText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

export function parseModelJson<Schema extends z.ZodType>(name: string, text: string, schema: Schema): z.output<Schema> {
  try {
    return parseInput(schema, JSON.parse(text));
  } catch (error) {
    const cause = (error as Error).message.replace(/\.$/, "");
    throw new RoostError("model_invalid", `${name} cannot be read (${cause}). Get a fresh copy of the model.`);
  }
}

export async function readOptionalJson<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<z.output<Schema> | undefined> {
  const text = await readOptionalText(path);
  return text === undefined ? undefined : parseModelJson(basename(path), text, schema);
}

export async function readJson<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>> {
  const value = await readOptionalJson(path, schema);
  if (value !== undefined) return value;
  throw new RoostError(
    "model_invalid",
    `The model has no ${basename(path)}, which Roost needs to import safetensors. Pull a GGUF version of it instead.`,
  );
}
