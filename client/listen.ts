/** Live speech to text, in a browser or in Node. */
import { RoostError } from "../contracts/errors.ts";
import { connectAgain, finishMessage, type ListenEvent, type ListenOptions, voiceRoutes } from "../contracts/voice.ts";
import { openSocket, type Server } from "./socket.ts";

export type Heard = Exclude<ListenEvent, { type: "error" }>;

export interface Listening {
  /** Mono 16-bit samples at 16 kHz, in pieces of any size up to 30 seconds. It may be called at once. */
  send(pcm: ArrayBufferView): void;
  /** Says that no more sound comes. The last words still arrive. */
  finish(): void;
  /** Stops at once. */
  close(): void;
  /** Resolves after `finish` or `close`, and rejects with a `RoostError` if listening fails. */
  ended: Promise<void>;
}

/** `RoostClient.listen` calls this. */
export function openListening(
  { url, token }: Server,
  options: Partial<ListenOptions>,
  onEvent: (event: Heard) => void,
): Listening {
  const address = new URL(voiceRoutes.listen.path, url.replace(/^http/, "ws"));
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined) address.searchParams.set(name, String(value));
  }
  const ended = Promise.withResolvers<void>();
  const waiting: (Uint8Array<ArrayBuffer> | string)[] = [];
  let finished = false;
  let over = false;
  let socket = connect();

  function end(error?: RoostError): void {
    if (over) return;
    over = true;
    socket.close();
    if (error) ended.reject(error);
    else ended.resolve();
  }

  function connect(): WebSocket {
    const next = openSocket({ url, token }, address);
    next.onopen = () => {
      for (const message of waiting.splice(0)) next.send(message);
    };
    next.onmessage = ({ data }) => {
      const event = JSON.parse(data) as ListenEvent;
      if (event.type === "error") return end(RoostError.fromJSON(event.error));
      if (event.type === "wake" && options.follow) address.searchParams.set("mode", "dictate");
      if (!over) onEvent(event);
    };
    next.onclose = ({ code }) => {
      if (code === connectAgain && !finished && !over) socket = connect();
      else if (code === 1000 || code === connectAgain) end();
      else
        end(
          new RoostError(
            "unavailable",
            `Roost at ${url} is not listening. Check that it runs, and that you are signed in.`,
          ),
        );
    };
    return next;
  }

  function post(message: (typeof waiting)[number]): void {
    if (over || finished) return;
    if (socket.readyState === WebSocket.OPEN) socket.send(message);
    else waiting.push(message);
  }

  return {
    send: ({ buffer, byteOffset, byteLength }) => post(new Uint8Array(buffer, byteOffset, byteLength).slice()),
    finish() {
      post(finishMessage);
      finished = true;
    },
    close: () => end(),
    ended: ended.promise,
  };
}
