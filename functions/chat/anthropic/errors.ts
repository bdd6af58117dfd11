import type { RoostError } from "../../../contracts/errors.ts";

const typeByStatus: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  503: "overloaded_error",
  504: "timeout_error",
};

export function anthropicError({ code, status, message, details }: RoostError): unknown {
  const type = typeByStatus[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
  if (code !== "context_overflow") return { type: "error", error: { type, message } };
  // Claude Code compacts its history when it reads these words.
  const numbers = details?.prompt_tokens ? `: ${details.prompt_tokens} tokens > ${details.context_window} maximum` : "";
  return { type: "error", error: { type, message: `prompt is too long${numbers}. ${message}` } };
}
