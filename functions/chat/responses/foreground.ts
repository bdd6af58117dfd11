/** A response that lasts as long as its request. */
import type { ResponseEvent, ResponseResource } from "../../../contracts/chat/responses.ts";
import { toRoostError } from "../../../contracts/errors.ts";
import { type Change, stateChange } from "./output.ts";
import { failed } from "./resource.ts";

type Output = AsyncGenerator<Change, ResponseResource>;

/** Resolves before the client hears that the response has ended, so that its next request can name it. */
type Keep = (resource: ResponseResource) => Promise<void>;

export async function wholeResponse(output: Output, keep: Keep): Promise<ResponseResource> {
  let next = await output.next();
  while (!next.done) next = await output.next();
  await keep(next.value);
  return next.value;
}

export async function* liveEvents(
  resource: ResponseResource,
  output: Output,
  keep: Keep,
): AsyncGenerator<ResponseEvent> {
  async function* changes(): AsyncGenerator<Change> {
    yield stateChange(resource, "created");
    yield stateChange(resource);
    try {
      const ended = yield* output;
      await keep(ended);
      yield stateChange(ended);
    } catch (thrown) {
      const ended = failed(resource, toRoostError(thrown));
      // The failure may be the store's own.
      await keep(ended).catch(() => {});
      yield stateChange(ended);
    }
  }
  let number = 0;
  for await (const change of changes()) yield { ...change, sequence_number: number++ };
}
