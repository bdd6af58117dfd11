import type { Source } from "../../contracts/sessions.ts";
import { digest, newId, sessionIdFor } from "../../core/ids.ts";
import type { Caller } from "../../platform/http/endpoint.ts";

export function sourceOf(caller: Caller): Source {
  return caller.kind === "owner" && caller.through === "cookie" ? "ui" : "api";
}

/** A digest, so that a key of any length or content is stored in the same few bytes. */
export function idempotencyKey(request: Request): Promise<string> {
  return digest(request.headers.get("idempotency-key") || newId(""));
}

/** The key decides the chat, so a repeat finds the same one, and its message is then a repeat too. */
export async function keyedSessionId(scope: string, request: Request): Promise<string> {
  return sessionIdFor(scope + (await idempotencyKey(request)));
}
