import { EventSourceParserStream } from "eventsource-parser/stream";
import type { z } from "zod";
import { RoostError } from "../contracts/errors.ts";
import { pathParameter, type Route, type RouteParams } from "../contracts/route.ts";
import type { ListenOptions } from "../contracts/voice.ts";
import { readFailure } from "./failure.ts";
import { type Heard, type Listening, openListening } from "./listen.ts";
import { type Attachment, type Drawing, openAttachment } from "./terminal.ts";

type Arguments<R extends Route> = (keyof RouteParams<R> extends never ? unknown : { params: RouteParams<R> }) &
  (R extends { body: infer Body extends z.ZodType } ? { body: z.input<Body> } : unknown) &
  (R extends { bytes: true } ? { bytes: Blob | FormData } : unknown) &
  (R extends { query: infer Query extends z.ZodType } ? { query?: Partial<z.output<Query>> } : unknown) & {
    headers?: Record<string, string>;
    signal?: AbortSignal;
  };

interface AnyArguments {
  params?: Record<string, string>;
  query?: Record<string, unknown>;
  body?: unknown;
  bytes?: Blob | FormData;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Roost's API, typed by its route declarations. Every failure is a `RoostError`. */
export class RoostClient {
  readonly url: string;
  readonly #token: string | undefined;

  /** A signed-in browser needs no token. */
  constructor(url: string, token?: string) {
    this.url = url;
    this.#token = token;
  }

  async call<R extends Route & { response: z.ZodType }>(
    route: R,
    args: Arguments<R>,
  ): Promise<z.output<R["response"]>> {
    const response = await this.#send(route, args);
    return (await response.json().catch((error: unknown) => this.#lost(error, args))) as z.output<R["response"]>;
  }

  async *stream<R extends Route & { events: z.ZodType }>(
    route: R,
    args: Arguments<R>,
  ): AsyncGenerator<z.output<R["events"]>> {
    const { body } = await this.#send(route, args);
    if (!body) return;
    // Safari cannot iterate a stream, so read it by hand.
    const reader = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    try {
      for (;;) {
        const { done, value } = await reader.read().catch((error: unknown) => this.#lost(error, args));
        if (done || value.data === "[DONE]") return;
        const data: unknown = JSON.parse(value.data);
        // A download or a turn may report a failure of its own, beside other fields.
        const failure = Object.keys(data as object).length === 1 && readFailure(data);
        if (failure) throw failure;
        yield data as z.output<R["events"]>;
      }
    } finally {
      await reader.cancel().catch(() => {});
    }
  }

  /** The bytes of a route that answers with a file. */
  async download<R extends Route>(route: R, args: Arguments<R>): Promise<ReadableStream<Uint8Array> | null> {
    return (await this.#send(route, args)).body;
  }

  /** Live speech to text. */
  listen(options: Partial<ListenOptions>, onEvent: (event: Heard) => void): Listening {
    return openListening({ url: this.url, token: this.#token }, options, onEvent);
  }

  /** Shows a terminal, and types into it. */
  attach(id: string, draw: (event: Drawing) => Promise<void>): Attachment {
    return openAttachment({ url: this.url, token: this.#token }, id, draw);
  }

  async #send(route: Route, args: AnyArguments): Promise<Response> {
    const path = route.path.replace(pathParameter, (_, name: string) => encodeURIComponent(args.params?.[name] ?? ""));
    const url = new URL(path, this.url);
    for (const [name, value] of Object.entries(args.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const headers = new Headers(args.headers);
    if (this.#token) headers.set("authorization", `Bearer ${this.#token}`);
    if (route.body) headers.set("content-type", "application/json");
    const body = route.body ? JSON.stringify(args.body) : args.bytes;
    const response = await fetch(url, { method: route.method, headers, body, signal: args.signal }).catch(
      (error: unknown) => this.#lost(error, args),
    );
    if (response.ok) return response;
    throw (
      readFailure(await response.json().catch(() => null)) ??
      new RoostError("unavailable", `${this.url} answered ${response.status}, and not as Roost does.`)
    );
  }

  #lost(error: unknown, { signal }: AnyArguments): never {
    if (signal?.aborted) throw error;
    throw new RoostError("unavailable", `Roost is not answering at ${this.url}. Start it with \`roost serve\`.`);
  }
}
