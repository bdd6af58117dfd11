/** What every route of every dialect does around its own translation. */
import type { z } from "zod";
import type { Route } from "../../contracts/route.ts";
import { type Call, type Endpoint, type ErrorShape, handle } from "../../platform/http/endpoint.ts";
import { slowJson } from "../../platform/http/streams.ts";
import { Warnings } from "./warnings.ts";

type Body<R extends Route> = R["response"] extends z.ZodType ? z.output<R["response"]> & object : never;

export type DialectCall<R extends Route = Route> = Call<R> & {
  warnings: Warnings;
  /** Answers with JSON that a model is still writing. */
  replyWhenDone(body: Promise<Body<R>>): Promise<Response>;
};

type Handler = <R extends Route>(route: R, run: (call: DialectCall<R>) => Promise<Response | Body<R>>) => Endpoint;

/** A `handle` that fails in the dialect's shape, and reports whatever was not honoured. */
export function dialectHandler(errorShape: ErrorShape): Handler {
  return (route, run) =>
    handle(
      route,
      async (call) => {
        const warnings = new Warnings();
        warnings.addDroppedFields(call.sent, call.body);
        const warned = (body: object): object => ({ warnings: warnings.list(), ...body });
        const result = await run({
          ...call,
          warnings,
          replyWhenDone: (body) => slowJson(body.then(warned), errorShape),
        });
        const response = result instanceof Response ? result : Response.json(warned(result));
        const header = warnings.header();
        if (header) {
          response.headers.set("x-roost-warnings", header);
          // Few apps show either the header or the field.
          console.log(`${route.path}: ${header}`);
        }
        return response;
      },
      errorShape,
    );
}
