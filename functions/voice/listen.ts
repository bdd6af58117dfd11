/** The WebSocket of live listening. The host hears; this decides what the client is told. */

import { RoostError, toRoostError } from "../../contracts/errors.ts";
import {
  connectAgain,
  type HearingEvent,
  type ListenEvent,
  type ListenOptions,
  listeningRate,
  voiceRoutes,
} from "../../contracts/voice.ts";
import { callerName, handle } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import { listAgents } from "../agents/index.ts";
import { readStored } from "../settings/index.ts";
import { watchSignOut } from "../trust/index.ts";
import { recorded } from "./recorded.ts";
import { chooseRecognizer } from "./transcribe.ts";
import { findWake, type Wake } from "./wake.ts";

const lifeMs = 15 * 60_000;
const mostWaitingBytes = 120 * listeningRate * 2;
const finishing = /^\s*\{\s*"type"\s*:\s*"finish"\s*\}\s*$/;

/** The settings are read for each utterance, so a new phrase or name counts at once. */
async function wakeIn(platform: Platform, text: string): Promise<Wake | undefined> {
  const { voice } = await readStored(platform);
  const agents = voice.wake_agents[0] ? await listAgents(platform) : [];
  return findWake(
    text,
    voice.wake_phrase,
    agents.filter(({ id }) => voice.wake_agents.includes(id)),
    voice.wake_sensitivity,
  );
}

function serve(platform: Platform, socket: WebSocket, request: Request, options: ListenOptions, caller: string): void {
  const listener = crypto.randomUUID();
  const closed = new AbortController();
  const expires = Date.now() + lifeMs;
  const waiting: Uint8Array[] = [];
  let waking = options.mode === "wake";
  let feeding: "early" | "idle" | "busy" = "early";
  let finish = false;
  let utterances = 0;
  let pauseDue = false;

  const send = (event: ListenEvent): void => void (closed.signal.aborted || socket.send(JSON.stringify(event)));

  function close(code: number): void {
    if (closed.signal.aborted) return;
    closed.abort();
    socket.close(code);
  }

  function fail(thrown: unknown): void {
    send({ type: "error", error: toRoostError(thrown).toJSON() });
    close(1011);
  }

  /** One call at a time keeps the sound in order. */
  async function feed(): Promise<void> {
    if (feeding !== "idle") return;
    feeding = "busy";
    while (waiting[0] || finish) {
      const last = finish;
      const pcm = (await new Blob(waiting.splice(0)).bytes()).toBase64();
      await platform.host.voice.hear({ listener, pcm, waking, last }, closed.signal);
      if (last) return;
    }
    feeding = "idle";
  }

  async function relay(event: HearingEvent, pauses: boolean): Promise<void> {
    if (event.type === "ready") {
      feeding = "idle";
      feed().catch(fail);
    }
    if (event.type === "speech") utterances++;
    if (event.type === "pause") pauseDue = false;
    if (event.type === "final") {
      utterances--;
      pauseDue ||= pauses && event.text !== "";
    }
    if (!waking || event.type === "ready" || event.type === "level") send(event);
    else if (event.type === "final" && event.text) {
      const wake = await wakeIn(platform, event.text);
      if (wake) send({ type: "wake", ...wake });
      if (wake && options.follow) waking = false;
    }
    if (Date.now() > expires && utterances === 0 && !pauseDue) close(connectAgain);
  }

  async function* untilClosed(events: AsyncIterable<HearingEvent>): AsyncGenerator<HearingEvent> {
    try {
      yield* events;
    } catch (error) {
      // Hanging up is how listening usually ends.
      if (!closed.signal.aborted) throw error;
    }
  }

  async function listen(): Promise<void> {
    const { voice } = await readStored(platform);
    const { id: model, languages } = await chooseRecognizer(platform, voice, options);
    // Two words are too few to detect a language by, and a wrong guess spells them in another script.
    const english = waking && languages.includes("en") && /^[ -~]*$/.test(voice.wake_phrase);
    const {
      language = voice.language ?? (english ? "en" : null),
      sensitivity = voice.sensitivity,
      pause_seconds = voice.pause_seconds,
      silence_timeout_seconds = voice.silence_timeout_seconds,
    } = options;
    const setup = { listener, model, language, sensitivity, pause_seconds, silence_timeout_seconds };
    const events = untilClosed(platform.host.voice.listen(setup, closed.signal));
    const about = { name: model, purpose: waking ? "wake" : "dictation", caller };
    for await (const event of recorded(platform, about, events)) await relay(event, pause_seconds > 0);
    close(1000);
  }

  socket.binaryType = "arraybuffer";
  socket.accept();
  socket.addEventListener("close", () => close(1000));
  socket.addEventListener("error", () => close(1011));
  socket.addEventListener("message", ({ data }) => {
    if (finish || closed.signal.aborted) return;
    if (typeof data !== "string") waiting.push(new Uint8Array(data as ArrayBuffer));
    else if (finishing.test(data)) finish = true;
    else
      return fail(
        new RoostError("invalid_request", 'Send sound as binary messages, and {"type": "finish"} at its end.'),
      );
    if (waiting.reduce((sum, { length }) => sum + length, 0) > mostWaitingBytes) {
      return fail(
        new RoostError(
          "body_too_large",
          "More than two minutes of sound are waiting. Send a recording to /v1/audio/transcriptions.",
        ),
      );
    }
    feed().catch(fail);
  });
  watchSignOut(platform, request, closed.signal).catch(fail);
  platform.waitUntil(listen().catch(fail));
}

export const listenEndpoint = handle(voiceRoutes.listen, async ({ platform, request, query, caller }) => {
  if (request.headers.get("upgrade")?.toLowerCase() !== "websocket") {
    throw new RoostError("invalid_request", "This is a WebSocket. For a recording, use POST /v1/audio/transcriptions.");
  }
  const { 0: webSocket, 1: own } = new WebSocketPair();
  serve(platform, own, request, query, callerName(caller));
  return new Response(null, { status: 101, webSocket });
});
