/** The host's own calls to the deployment. */
import { setTimeout as sleep } from "node:timers/promises";
import { deploymentRoutes as routes } from "../../contracts/deployment.ts";
import { errorBody, RoostError } from "../../contracts/errors.ts";
import type { Route } from "../../contracts/route.ts";
import type { ObjectName } from "../backup/objects.ts";

const attempts = 10;

export class FarWorker {
  readonly #url: string;
  readonly #token: string;

  constructor(url: string, token: string) {
    this.#url = url;
    this.#token = token;
  }

  async call({ method, path }: Route, object?: ObjectName, body?: Uint8Array<ArrayBuffer>): Promise<Response> {
    const address = this.#url + (object ? path.replace(":binding/:name", `${object.binding}/${object.name}`) : path);
    const headers = { authorization: `Bearer ${this.#token}` };
    const response = await fetch(address, { method, headers, body, redirect: "manual" }).catch((error: Error) => {
      const cause = (error.cause as Error | undefined)?.message ?? error.message;
      throw new RoostError("unavailable", `${this.#url} cannot be reached (${cause}). Is the worker deployed there?`);
    });
    if (response.ok) return response;
    const said = errorBody.safeParse(await response.json().catch(() => null)).data?.error;
    const subject = object ? `for ${object.name}` : `to ${method} ${path}`;
    const message = `${this.#url} answered ${response.status} ${subject}. ${said?.message ?? "Is Roost deployed there?"}`;
    throw new RoostError(said?.code ?? "unavailable", message);
  }

  /** An answer shows that the worker reaches this host, as it asks it for the owner's token. A tunnel may be slow to. */
  async database(): Promise<string> {
    for (let left = attempts; ; left--) {
      try {
        return routes.show.response.parse(await (await this.call(routes.show)).json()).database;
      } catch (error) {
        if (left === 0 || (error as RoostError).code !== "unavailable") throw error;
        await sleep(1000);
      }
    }
  }

  /** With no lines it is erased. Resolves with whether it has timers. */
  async load(object: ObjectName, lines = new Uint8Array()): Promise<boolean> {
    return routes.load.response.parse(await (await this.call(routes.load, object, lines)).json()).has_timers;
  }

  async dump(object: ObjectName): Promise<Uint8Array> {
    return (await this.call(routes.dump, object)).bytes();
  }
}
