import type { RoostError } from "../../../contracts/errors.ts";

export function ollamaError({ code, message }: RoostError): { error: string } {
  return { error: code === "context_overflow" ? `the input length exceeds the context length. ${message}` : message };
}
