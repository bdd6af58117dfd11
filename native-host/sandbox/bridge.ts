/** Passes a sandboxed program's request on to one of a few routes, in its own agent's name and no other. */
import { hash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import { bridgeLimits, bridgePath, bridgeRoutes } from "../../contracts/sandbox-bridge.ts";
import { Allowance } from "../plugins/allowance.ts";
import type { WorkerAddress } from "../plugins/host-calls.ts";
import { requestFor } from "../workerd/call.ts";
import type { Bridge } from "./open-box.ts";
import type { Veil } from "./secrets.ts";

const { megabytes, perMinute, atOnce, wakesAnHour } = bridgeLimits;

const usage = `Programs in this sandbox can call $ROOST_BRIDGE_URL with JSON and the header
Authorization: Bearer $ROOST_BRIDGE_TOKEN

POST /v1/chat/completions  Your own model, whichever is named. For an OpenAI SDK, the base URL is
                           $ROOST_BRIDGE_URL/v1 and the key is $ROOST_BRIDGE_TOKEN
POST /memory/search        {"query", "limit"?} searches your memory
POST /memory               {"text"} adds a note to it
POST /events               {"title", "text"?, "to"?, "key"?}. "to" is "owner" (their inbox, the default), "log", or
                           "agent", which wakes you in a new chat, at most ${wakesAnHour} times an hour

Limits: ${perMinute} requests a minute, ${atOnce} at once, ${megabytes} MB each.
`;

const answerHeaders = /^(content-type|retry-after|x-roost-warnings)$/;
const digest = (text: string): Buffer => hash("sha256", text, "buffer");

async function bodyOf(request: IncomingMessage, veil: Veil): Promise<string> {
  const pieces: Buffer[] = [];
  let bytes = 0;
  // It is read to its end, since a client that is cut off never sees the refusal.
  for await (const piece of request) {
    bytes += piece.length;
    if (bytes <= megabytes * 2 ** 20) pieces.push(piece);
  }
  if (bytes > megabytes * 2 ** 20) throw new RoostError("body_too_large", `Send at most ${megabytes} MB at a time.`);
  try {
    // Each text is veiled once it is decoded, since languages escape JSON in their own ways. The second pass is for keys.
    const veiled = (_key: string, value: unknown): unknown => (typeof value === "string" ? veil.text(value) : value);
    return veil.text(JSON.stringify(JSON.parse(Buffer.concat(pieces).toString() || "{}", veiled)));
  } catch {
    throw new RoostError("invalid_request", "The body is not valid JSON. GET / shows what each route takes.");
  }
}

export function bridgeTo(serving: Promise<WorkerAddress>, veilOf: (agent: string) => Promise<Veil>): Bridge {
  const uses = new Map<string, { allowance: Allowance; open: number }>();

  function count(agent: string, response: ServerResponse): void {
    const use = uses.get(agent) ?? { allowance: new Allowance(perMinute, 60_000), open: 0 };
    uses.set(agent, use);
    if (use.open >= atOnce || !use.allowance.take()) {
      const limits = `${perMinute} requests a minute, and ${atOnce} at once`;
      throw new RoostError("rate_limited", `The bridge takes ${limits}. Wait, and try again.`);
    }
    use.open++;
    response.once("close", () => use.open--);
  }

  async function answer(...[{ agent, token }, request, response]: Parameters<Bridge>): Promise<void> {
    const { method, url = "", headers } = request;
    const path = url.replace(/\?.*/s, "").replace(/^\/v1(?=\/)/, "");
    if (method === "GET" && path === "/") return void response.setHeader("content-type", "text/plain").end(usage);
    const [, offered = ""] = /^bearer +(\S+)/i.exec(headers.authorization ?? "") ?? [];
    if (!timingSafeEqual(digest(offered), digest(token))) {
      throw new RoostError(
        "unauthorized",
        "Send $ROOST_BRIDGE_TOKEN as `Authorization: Bearer`. Each start has a new one.",
      );
    }
    const route = Object.values(bridgeRoutes).find((one) => one.method === method && one.path === bridgePath + path);
    if (!route) throw new RoostError("not_found", "The bridge has no such route. GET / lists those that it has.");
    count(agent, response);
    const gone = new AbortController();
    response.once("close", () => gone.abort());
    const body = method === "POST" ? await bodyOf(request, await veilOf(agent)) : undefined;
    const worker = await serving;
    const onward = requestFor(worker.url)(worker.url + route.path.replace(":id", agent), {
      method,
      headers: { authorization: `Bearer ${worker.token}` },
      agent: false,
      signal: gone.signal,
    });
    const [answered] = (await once(onward.on("error", () => {}).end(body), "response").catch(() => {
      throw new RoostError("unavailable", "Roost is restarting. Try again in a moment.");
    })) as [IncomingMessage];
    const kept = Object.entries(answered.headers).filter(([name]) => answerHeaders.test(name));
    await pipeline(answered, response.writeHead(answered.statusCode ?? 502, Object.fromEntries(kept)));
  }

  return (from, request, response) =>
    void answer(from, request, response).catch((thrown: unknown) => {
      const error = toRoostError(thrown);
      if (response.headersSent) response.destroy();
      else response.writeHead(error.status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
    });
}
