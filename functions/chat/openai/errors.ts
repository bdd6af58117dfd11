import type { RoostError } from "../../../contracts/errors.ts";

export function openaiError({ code, message, param, status }: RoostError): unknown {
  return {
    error: {
      message,
      type: status >= 500 ? "server_error" : status === 429 ? "rate_limit_error" : "invalid_request_error",
      param: param ?? null,
      code: code === "context_overflow" ? "context_length_exceeded" : code,
    },
  };
}
