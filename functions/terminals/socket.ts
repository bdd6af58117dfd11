/** A viewer's WebSocket. The terminal is the host's, so it outlives this and workerd. */
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import type { Told } from "../../contracts/host/terminals.ts";
import {
  type TerminalEvent,
  terminalLimits,
  terminalRequest,
  terminalRoutes,
  tooMuchInput,
} from "../../contracts/terminals.ts";
import { handle } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import { gate, watchSignOut } from "../trust/index.ts";
import { requireTerminal } from "./tabs.ts";

const recheckMs = 10_000;
const mostWaitingMessages = 10_000;

function read(data: string | ArrayBuffer): Told {
  if (typeof data !== "string") return { type: "input", base64: new Uint8Array(data).toBase64() };
  try {
    return terminalRequest.parse(JSON.parse(data));
  } catch {
    const { columns, rows } = terminalLimits;
    throw new RoostError(
      "invalid_request",
      `Send input as binary messages, and "ack", "colors" or "resize" (up to ${columns} by ${rows}) as JSON.`,
    );
  }
}

function serve(platform: Platform, socket: WebSocket, id: string, request: Request): void {
  const viewing = { id, viewer: crypto.randomUUID() };
  const closed = new AbortController();
  const waiting: Told[] = [];
  let waitingBytes = 0;
  let telling: "early" | "idle" | "busy" = "early";
  let hungUp = false;
  // A browser that has been signed out must not keep its shell.
  const recheck = setInterval(() => gate(request, "owner", platform, new Headers()).catch(fail), recheckMs);

  const send = (event: TerminalEvent): void =>
    void (closed.signal.aborted || hungUp || socket.send(JSON.stringify(event)));

  function close(code: number): void {
    if (closed.signal.aborted) return;
    closed.abort();
    clearInterval(recheck);
    socket.close(code);
  }

  function fail(thrown: unknown): void {
    send({ type: "error", error: toRoostError(thrown).toJSON() });
    close(1011);
  }

  /** One call at a time keeps the order. One that fails is never repeated, and nothing after it is written. */
  async function tell(): Promise<void> {
    if (telling !== "idle") return;
    telling = "busy";
    while (waiting[0] && !closed.signal.aborted) {
      waitingBytes = 0;
      await platform.host.terminals.tell({ ...viewing, told: waiting.splice(0) });
    }
    telling = "idle";
    if (hungUp) close(1000);
  }

  async function relay(): Promise<void> {
    for await (const event of platform.host.terminals.watch(viewing, closed.signal)) {
      send(event);
      if (telling !== "early") continue;
      telling = "idle";
      tell().catch(fail);
    }
    close(1000);
  }

  socket.binaryType = "arraybuffer";
  socket.accept();
  socket.addEventListener("error", () => close(1011));
  socket.addEventListener("close", () => {
    // What was typed just before is still written.
    hungUp = true;
    tell().catch(fail);
  });
  socket.addEventListener("message", ({ data }) => {
    if (closed.signal.aborted) return;
    try {
      waitingBytes += typeof data === "string" ? 0 : (data as ArrayBuffer).byteLength;
      if (waitingBytes > terminalLimits.waitingBytes || waiting.length >= mostWaitingMessages) throw tooMuchInput();
      waiting.push(read(data as string | ArrayBuffer));
      tell().catch(fail);
    } catch (thrown) {
      fail(thrown);
    }
  });
  watchSignOut(platform, request, closed.signal).catch(fail);
  platform.waitUntil(relay().catch(fail));
}

export const socketEndpoint = handle(terminalRoutes.socket, async ({ platform, request, params }) => {
  if (request.headers.get("upgrade")?.toLowerCase() !== "websocket") {
    throw new RoostError("invalid_request", "This is a WebSocket. `roost terminals attach` opens it.");
  }
  await requireTerminal(platform, params.id);
  const { 0: webSocket, 1: own } = new WebSocketPair();
  serve(platform, own, params.id, request);
  return new Response(null, { status: 101, webSocket });
});
