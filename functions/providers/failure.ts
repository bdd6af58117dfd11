import { APICallError } from "@ai-sdk/provider";
import { type ErrorCode, RoostError } from "../../contracts/errors.ts";
import type { Provider } from "../../contracts/providers.ts";

const codeByStatus: Record<number, ErrorCode> = {
  400: "invalid_request",
  404: "model_not_found",
  413: "body_too_large",
  422: "invalid_request",
  429: "rate_limited",
};

/** Keeps the provider's own words, less the key, which some echo. */
export function toProviderError(thrown: unknown, provider: Provider, key: string | undefined): RoostError {
  if (thrown instanceof RoostError) return thrown;
  const safe = (text: string): string => (key && key.length >= 8 ? text.replaceAll(key, "[key]") : text).slice(0, 2000);
  if (!APICallError.isInstance(thrown) || (thrown.statusCode ?? 0) < 300) {
    const { message = String(thrown) } = Object(thrown) as { message?: string };
    return new RoostError("provider_error", `${provider.id} at ${provider.base_url} failed: ${safe(message)}`);
  }
  const status = thrown.statusCode ?? 0;
  const words = safe(thrown.data ? thrown.message : thrown.responseBody || thrown.message);
  const advice = status === 401 || status === 403 ? " Check its API key." : status < 400 ? " Check its base URL." : "";
  const overflow = status === 400 && /context.(length|window|size)|prompt is too long/i.test(thrown.responseBody ?? "");
  return new RoostError(
    overflow ? "context_overflow" : (codeByStatus[status] ?? "provider_error"),
    `${provider.id} answered ${status}: ${words}${advice}`,
    { details: { provider_status: status, retry_after_seconds: retryAfter(thrown.responseHeaders?.["retry-after"]) } },
  );
}

function retryAfter(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const seconds = Number.isNaN(Number(header)) ? (Date.parse(header) - Date.now()) / 1000 : Number(header);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
