/**
 * A worker of its own, which a backup runs over a copy of the objects and a restore over an empty folder. It turns an
 * object's tables into lines of JSON and back, so only workerd ever reads or writes workerd's files. It runs no
 * migration and no job, and leaves each value as the codec stored it.
 */
import { DurableObject } from "cloudflare:workers";
import { readLines } from "../platform/http/body.ts";
import { linesOf, loadLines } from "./storage/lines.ts";

const batchLength = 256 * 1024;

class Transfer extends DurableObject {
  #dump(): Response {
    const lines = linesOf(this.ctx.storage);
    const body = new ReadableStream<Uint8Array>({
      pull(controller) {
        let [batch, next] = ["", lines.next()];
        for (; !next.done; next = lines.next()) {
          batch += next.value;
          if (batch.length > batchLength) break;
        }
        if (batch) controller.enqueue(new TextEncoder().encode(batch));
        if (next.done) controller.close();
      },
    });
    return new Response(body);
  }

  /** A load answers whether it has timers. */
  override async fetch(request: Request): Promise<Response> {
    return request.method === "POST"
      ? Response.json(await loadLines(this.ctx.storage, readLines(request)))
      : this.#dump();
  }

  /** A copy brings its alarms along. */
  override alarm(): void {}
}

export class Session extends Transfer {}
export class Agent extends Transfer {}
export class Jobs extends Transfer {}

export default {
  async fetch(request, env) {
    const [, binding = "", name = ""] = new URL(request.url).pathname.split("/");
    return (await env[binding]?.getByName(name).fetch(request)) ?? new Response(null, { status: 404 });
  },
} satisfies ExportedHandler<Record<string, DurableObjectNamespace>>;
