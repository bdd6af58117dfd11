/** A rule's webhook: who sent it, which delivery it is, and what it says. */
import { RoostError } from "../../contracts/errors.ts";
import type { Happening } from "../../contracts/happenings.ts";
import { ruleLimits } from "../../contracts/rules.ts";
import { unmet } from "../../core/conditions.ts";
import { digest, newId } from "../../core/ids.ts";
import { parseJson, readBytes } from "../../platform/http/body.ts";
import type { Platform } from "../../platform/index.ts";
import { fire, isFiring, isFull, passOver } from "./fire.ts";
import { requireRule, secretOf } from "./store.ts";
import { firingTable as firings } from "./tables.ts";

export async function newSecret(platform: Platform, id: string): Promise<string> {
  const value = `whsec_${crypto.getRandomValues(new Uint8Array(24)).toBase64()}`;
  await platform.host.secrets.set({ ...secretOf(id), value });
  return value;
}

const refusal = (why: string): RoostError =>
  new RoostError(
    "unauthorized",
    `${why} Sign it with the rule's secret as GitHub or Standard Webhooks does, or send that as X-Roost-Secret.`,
  );

async function githubSignature(secret: string, bytes: ArrayBuffer): Promise<string> {
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", new TextEncoder().encode(secret), hmac, false, ["sign"]);
  return `sha256=${new Uint8Array(await crypto.subtle.sign(hmac, key, bytes)).toHex()}`;
}

/** Comparing digests reveals nothing through timing. */
const same = async (one: string, other: string): Promise<boolean> => (await digest(one)) === (await digest(other));

/** Resolves with what tells this delivery from others. Throws unless its sender has the secret. */
async function authenticate(headers: Headers, bytes: ArrayBuffer, text: string, secret: string): Promise<string> {
  if (headers.has("webhook-signature")) {
    const { Webhook } = await import("standardwebhooks");
    try {
      new Webhook(secret).verify(text, Object.fromEntries(headers), { jsonParse: false });
    } catch (error) {
      throw refusal(`${(error as Error).message}.`);
    }
    return headers.get("webhook-id") ?? "";
  }
  const signature = headers.get("x-hub-signature-256");
  if (signature) {
    if (!(await same(signature, await githubSignature(secret, bytes)))) throw refusal("The signature does not match.");
    // GitHub signs neither its delivery's id nor a time, so only the body tells a replay.
    return signature;
  }
  const offered = headers.get("x-roost-secret") ?? headers.get("x-gitlab-token");
  if (!offered) throw refusal("This delivery is not signed.");
  if (!(await same(offered, secret))) throw refusal("That is not the rule's secret.");
  return headers.get("idempotency-key") || newId("");
}

/** `curl -d` calls JSON a form, and GitHub's form holds JSON in one field. */
function bodyOf(text: string, type: string): Happening["facts"][string] {
  const fields = type.includes("x-www-form-urlencoded") && !/^\s*[{[]/.test(text) && new URLSearchParams(text);
  if (fields && !fields.has("payload")) return Object.fromEntries(fields);
  const json = fields ? fields.get("payload") : (type.includes("json") || /^\s*[{[]/.test(text)) && text;
  return typeof json === "string" ? (parseJson(json) as Happening["facts"][string]) : text;
}

export async function receive(
  platform: Platform,
  id: string,
  request: Request,
): Promise<{ matched: boolean; reason: string | null }> {
  const { headers } = request;
  const bytes = await readBytes(request, ruleLimits.webhookMegabytes);
  const rule = await requireRule(platform, id);
  const secret = rule.on === "webhook" && (await platform.host.secrets.get(secretOf(id)));
  if (!secret) throw new RoostError("not_found", "This rule has no webhook. Have it act on one, and give it a secret.");
  const text = new TextDecoder().decode(bytes);
  const key = await digest(await authenticate(headers, bytes, text, secret));
  const event = headers.get("x-github-event") ?? headers.get("x-gitlab-event") ?? headers.get("x-roost-event");
  const facts = { event, body: bodyOf(text, headers.get("content-type") ?? "") };
  const happening: Happening = { key, kind: "webhook", title: event ?? "", text: "", facts, session_id: null };

  const reason = rule.paused ? "It was paused." : unmet(rule.where, facts);
  if (reason) return passOver(platform, rule, happening, reason).then(() => ({ matched: false, reason }));
  const known = (await platform.database.$count(firings, isFiring({ rule_id: id, key }))) > 0;
  if (!known && (await isFull(platform, rule))) {
    const details = { retry_after_seconds: 60 };
    throw new RoostError("rate_limited", `${ruleLimits.waiting} events wait for this rule. Send it again later.`, {
      details,
    });
  }
  await fire(platform, rule, happening);
  return { matched: true, reason: null };
}
