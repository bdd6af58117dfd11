/** A view of one terminal, in a browser or in Node. */
import { RoostError } from "../contracts/errors.ts";
import { type TerminalEvent, type TerminalRequest, terminalRoutes } from "../contracts/terminals.ts";
import { openSocket, type Server } from "./socket.ts";

export type Drawing = Exclude<TerminalEvent, { type: "error" | "exit" }>;

export interface Attachment {
  /** Input that is sent while the socket is not open is dropped, and never typed late. */
  send(message: Uint8Array<ArrayBuffer> | TerminalRequest): void;
  close(): void;
  /** The shell's exit code, or null after `close`. Rejects with a `RoostError`: `unavailable` for a lost socket. */
  ended: Promise<number | null>;
}

/** `RoostClient.attach` calls this. `draw` resolves once it has shown an event, which lets more output come. */
export function openAttachment(server: Server, id: string, draw: (event: Drawing) => Promise<void>): Attachment {
  const socket = openSocket(server, terminalRoutes.socket.path.replace(":id", encodeURIComponent(id)));
  const ended = Promise.withResolvers<number | null>();
  const send: Attachment["send"] = (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send("type" in message ? JSON.stringify(message) : message);
  };
  socket.onmessage = async ({ data }) => {
    const event = JSON.parse(data) as TerminalEvent;
    if (event.type === "error") return ended.reject(RoostError.fromJSON(event.error));
    if (event.type === "exit") return ended.resolve(event.exit_code);
    await draw(event);
    if ("data" in event) send({ type: "ack", characters: event.data.length });
  };
  socket.onclose = () => ended.reject(new RoostError("unavailable", "The connection to the terminal was lost."));
  return {
    send,
    close() {
      ended.resolve(null);
      socket.onmessage = null;
      // Browsers report it as an error if one is closed before it is open.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close();
    },
    ended: ended.promise,
  };
}
