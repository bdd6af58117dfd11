import type { RoostError } from "../../../contracts/errors.ts";

interface OpenaiError {
  message: string;
  type: string;
  param: string | null;
  code: string;
}

export function openaiError({ code, message, param, status, details }: RoostError): { error: OpenaiError } {
  const type = status >= 500 ? "server_error" : status === 429 ? "rate_limit_error" : "invalid_request_error";
  if (code !== "context_overflow") return { error: { message, type, param: param ?? null, code } };
  // Clients that compact their history look for these words, as well as for the code.
  const opening = details?.context_window
    ? `This model's maximum context length is ${details.context_window} tokens. `
    : "";
  return { error: { message: opening + message, type, param: param ?? null, code: "context_length_exceeded" } };
}
