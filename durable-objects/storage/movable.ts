import { DurableObject } from "cloudflare:workers";
import { readLines } from "../../platform/http/body.ts";
import type { Env } from "../../platform/index.ts";
import type { Movable } from "../../platform/objects.ts";
import { linesOf, loadLines } from "./lines.ts";

/** On a deployment nobody can open an object's file, so for a backup and a restore the object does that itself. */
export class MovableObject extends DurableObject<Env> implements Movable {
  /** It is read with no await, and so at one moment. */
  async dump(): Promise<Response> {
    return new Response(new Blob([...linesOf(this.ctx.storage)]));
  }

  async load(lines: Response): Promise<boolean> {
    const whole = new Response(await lines.arrayBuffer());
    return this.ctx.blockConcurrencyWhile(async () => {
      await this.ctx.storage.deleteAll();
      return loadLines(this.ctx.storage, readLines(whole));
    });
  }

  async restart(): Promise<void> {
    this.ctx.abort("Its tables were replaced.");
  }
}
