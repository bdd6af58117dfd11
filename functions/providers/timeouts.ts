import { RoostError } from "../../contracts/errors.ts";
import type { Provider } from "../../contracts/providers.ts";

/** A fetch that gives up on a provider which does not begin, or stalls. Time spent on a slow reader is not counted. */
export function withTimeouts(send: typeof fetch, provider: Provider): typeof fetch {
  return async (input, init) => {
    const hangUp = new AbortController();
    const signal = AbortSignal.any([hangUp.signal, ...(init?.signal ? [init.signal] : [])]);
    const beginBy = Date.now() + provider.first_byte_seconds * 1000;
    let begun = false;

    async function inTime<Value>(step: Promise<Value>): Promise<Value> {
      const late = Promise.withResolvers<never>();
      const timer = setTimeout(
        () => {
          late.reject(timeout(provider, begun ? "idle_seconds" : "first_byte_seconds"));
          hangUp.abort();
        },
        begun ? provider.idle_seconds * 1000 : beginBy - Date.now(),
      );
      try {
        return await Promise.race([late.promise, step]);
      } finally {
        clearTimeout(timer);
      }
    }

    const response = await inTime(send(input, { ...init, signal }));
    const reader = response.body?.getReader();
    if (!reader) return response;
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await inTime(reader.read());
        begun = true;
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => hangUp.abort(),
    });
    return new Response(body, response);
  };
}

function timeout(provider: Provider, setting: "idle_seconds" | "first_byte_seconds"): RoostError {
  const what = setting === "idle_seconds" ? "stalled for" : "did not begin to answer within";
  return new RoostError(
    "provider_timeout",
    `${provider.id} ${what} ${provider[setting]} s. Try again, or raise the provider's ${setting}.`,
  );
}
