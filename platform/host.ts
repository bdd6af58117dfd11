import { RoostError } from "../contracts/errors.ts";
import { type Frame, type Host, hostMethods } from "../contracts/host/index.ts";
import type { Methods } from "../contracts/host/method.ts";
import { readLines } from "./http/body.ts";

/** The typed stub of the native host. */
export function connectHost(
  send: (method: string, init: RequestInit) => Promise<Response>,
  cutOff: () => RoostError,
): Host {
  async function* stream(
    method: string,
    input: unknown,
    signal?: AbortSignal,
    linesOf: (response: Response) => AsyncIterable<string> | Promise<string[]> = readLines,
  ): AsyncGenerator<unknown> {
    try {
      const response = await send(method, { method: "POST", body: JSON.stringify(input), signal });
      for await (const line of await linesOf(response)) {
        const frame = JSON.parse(line) as Frame;
        if ("error" in frame) throw RoostError.fromJSON(frame.error);
        if ("end" in frame) return;
        yield frame.value;
      }
    } catch (error) {
      if (error instanceof RoostError) throw error;
      signal?.throwIfAborted();
    }
    throw cutOff();
  }

  // A turn makes about a hundred of these, and in workerd a stream costs more than the rest of a call.
  const whole = async (response: Response): Promise<string[]> => (await response.text()).split("\n");
  const call = async (method: string, input: unknown, signal?: AbortSignal): Promise<unknown> =>
    (await Array.fromAsync(stream(method, input, signal, whole)))[0];
  const stub = (capability: string, methods: Methods): unknown =>
    Object.fromEntries(
      Object.entries(methods).map(([name, method]) => [
        name,
        (input: unknown, signal?: AbortSignal) =>
          ("chunk" in method ? stream : call)(`${capability}.${name}`, input, signal),
      ]),
    );
  return Object.fromEntries(Object.entries(hostMethods).map(([name, methods]) => [name, stub(name, methods)])) as Host;
}
