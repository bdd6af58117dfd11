import { RoostError } from "../../contracts/errors.ts";

const windowMs = 60_000;

/** In the order in which they end. They are kept in memory, so a restart forgives. */
const windows = new Map<string, { endsAt: number; used: number }>();

/** Counts a request against the minute that began with this client's first, and tells the client where it stands. */
export function countRequest(client: string, limit: number | null, answer: Headers): void {
  if (limit === null) return;
  const now = Date.now();
  for (const [name, { endsAt }] of windows) {
    if (endsAt > now) break;
    windows.delete(name);
  }
  const window = windows.get(client) ?? { endsAt: now + windowMs, used: 0 };
  windows.set(client, window);
  const refused = window.used >= limit;
  if (!refused) window.used++;

  const seconds = Math.ceil((window.endsAt - now) / 1000);
  const standing = { limit, remaining: Math.max(0, limit - window.used), reset: seconds };
  for (const [name, value] of Object.entries(standing)) {
    answer.set(`x-ratelimit-${name}`, String(value));
    // As OpenAI spells them.
    answer.set(`x-ratelimit-${name}-requests`, name === "reset" ? `${value}s` : String(value));
  }
  if (!refused) return;
  throw new RoostError(
    "rate_limited",
    `This client may make ${limit} requests a minute. Wait ${seconds} s, or have the owner raise the limit on the Access page.`,
    { details: { retry_after_seconds: seconds } },
  );
}
