import { APICallError, InvalidArgumentError, UnsupportedFunctionalityError } from "@ai-sdk/provider";
import { z } from "zod";
import { type ErrorCode, RoostError } from "../../contracts/errors.ts";
import { type Account, OutOfProtocol } from "./exchange.ts";

const codeByStatus: Record<number, ErrorCode> = {
  400: "invalid_request",
  404: "model_not_found",
  413: "body_too_large",
  422: "invalid_request",
  429: "rate_limited",
};

const overflow = /context.(length|window|size)|prompt is too long|maximum (prompt length|number of tokens allowed)/i;
const maxCharacters = 2000;

/** Keeps the provider's own words, less the key, which some echo. */
export function toProviderError(thrown: unknown, { provider, key }: Account): RoostError {
  const own = ownCause(thrown);
  if (own) return own;
  const safe = (text: string): string =>
    (key && key.length >= 8 ? text.replaceAll(key, "[key]") : text).slice(0, maxCharacters);
  if (UnsupportedFunctionalityError.isInstance(thrown) || InvalidArgumentError.isInstance(thrown)) {
    return new RoostError("invalid_request", `${provider.id} cannot take this request: ${safe(thrown.message)}`);
  }
  if (thrown instanceof OutOfProtocol) {
    const said = wordsIn(thrown.message);
    return new RoostError(
      "provider_error",
      `${provider.id} answered, but not as its protocol says${said ? `: ${safe(said)}` : ""}. Check its base URL and protocol.`,
      { details: { provider_status: 200 } },
    );
  }
  const status = statusOf(thrown);
  const { responseBody = "", responseHeaders = {} } = APICallError.isInstance(thrown) ? thrown : {};
  const words = safe(wordsIn(responseBody) ?? (responseBody || (Object(thrown) as Error).message || String(thrown)));
  if (status < 300) {
    // workerd says the same of a connection that was refused and of one that broke.
    const advice = /connection lost|DNS|internal error/i.test(words) ? " Check that it is up, and its base URL." : "";
    const cause = words === "Failed to process successful response" ? "Its answer broke off. Try again." : words;
    return new RoostError("provider_error", `${provider.id} at ${provider.base_url} failed: ${cause}${advice}`);
  }
  const advice = status === 401 || status === 403 ? " Check its API key." : status < 400 ? " Check its base URL." : "";
  const tooLong = status === 400 && overflow.test(responseBody || words);
  return new RoostError(
    tooLong ? "context_overflow" : (codeByStatus[status] ?? "provider_error"),
    `${provider.id} answered ${status}: ${advice ? `${words.replace(/\.?$/, ".")}${advice}` : words}`,
    { details: { provider_status: status, retry_after_seconds: retryAfter(responseHeaders, responseBody) } },
  );
}

/** The AI SDK wraps what a fetch throws, such as a timeout. */
function ownCause(thrown: unknown): RoostError | undefined {
  if (thrown instanceof RoostError) return thrown;
  return thrown instanceof Error ? ownCause(thrown.cause) : undefined;
}

/** An error within a stream has no status line, but most vendors say which status it stands for. */
function statusOf(thrown: unknown): number {
  const { statusCode, code } = Object(thrown) as { statusCode?: number; code?: unknown };
  return statusCode ?? (typeof code === "number" && code >= 400 && code < 600 ? code : 0);
}

const errorBody = z.union([
  z
    .object({ error: z.object({ message: z.string(), metadata: z.object({ raw: z.string() }) }) })
    .transform(({ error }) => `${error.message}: ${error.metadata.raw}`),
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

function wordsIn(body: string): string | undefined {
  try {
    return errorBody.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

function retryAfter(headers: Record<string, string>, body: string): number | undefined {
  const header = headers["retry-after"];
  const candidates = [
    Number(headers["retry-after-ms"]) / 1000,
    Number(header),
    (Date.parse(header ?? "") - Date.now()) / 1000,
    // Google's RetryInfo.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]),
  ];
  const seconds = candidates.find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}
