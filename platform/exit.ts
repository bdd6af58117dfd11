import { type Attribution, mostReceivedBytes, requestEntry } from "../contracts/activity.ts";
import type { Platform } from "./index.ts";

/** The same answer, whose body is given to `keep` once it has ended, broken off or been abandoned. */
function watched(
  response: Response,
  signal: AbortSignal | null | undefined,
  keep: (body: Blob, whole: boolean) => void,
): Response {
  const reader = (response.body ?? new Blob([]).stream()).getReader();
  const pieces: Uint8Array[] = [];
  let bytes = 0;
  let ended = false;
  function end(whole: boolean): void {
    signal?.removeEventListener("abort", abandon);
    if (!ended) keep(new Blob(pieces), whole && bytes <= mostReceivedBytes);
    ended = true;
  }
  const abandon = (): void => end(false);
  signal?.addEventListener("abort", abandon);
  if (!response.body) {
    end(true);
    return response;
  }
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read().catch((error: unknown) => {
        abandon();
        throw error;
      });
      if (done) {
        end(true);
        return controller.close();
      }
      bytes += value.length;
      if (bytes <= mostReceivedBytes) pieces.push(value);
      controller.enqueue(value);
    },
    cancel(reason) {
      abandon();
      return reader.cancel(reason);
    },
  });
  return new Response(body, response);
}

/**
 * The one way out to the network. A request is in the activity log before it is sent, and is not sent if it cannot be.
 * Redirects are not followed, so that a key or a prompt goes only where the owner pointed it.
 */
export function exit(
  { host: { activity }, waitUntil }: Pick<Platform, "host" | "waitUntil">,
  attribution: Attribution,
  carry: typeof fetch = fetch,
): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const { url, method, headers } = request;
    const body = request.body && (await request.text());
    const key = await activity.send({ entry: requestEntry(method, url, attribution), sent: { url, body: body ?? "" } });
    const response = await carry(url, { method, headers, body, signal: init?.signal, redirect: "manual" });
    // The log keeps text.
    if (!key || response.headers.get("content-type")?.startsWith("audio/")) return response;
    return watched(response, init?.signal, (received, whole) => {
      const kept = received.text().then((body) => activity.receive({ key, status: response.status, body, whole }));
      waitUntil(kept.catch(() => console.warn("an answer was not kept in the activity log")));
    });
  };
}
