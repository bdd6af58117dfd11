/** What the host asks of a deployment, to check it and to move a home there and back. */
import { z } from "zod";
import { largestObjectMegabytes, objectBindings, deploymentRoutes as routes } from "../../contracts/deployment.ts";
import { parseInput, RoostError } from "../../contracts/errors.ts";
import { defineFeature } from "../../platform/feature.ts";
import { readBytes } from "../../platform/http/body.ts";
import { handle } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import type { Movable } from "../../platform/objects.ts";

const objectName = z.object({ binding: z.enum(objectBindings), name: z.string() });

function requireDeployment({ deployment }: Platform): { database: string } {
  if (deployment) return deployment;
  throw new RoostError("not_found", "This Roost runs on its owner's machine. Give the address of a deployment.");
}

function objectAt(platform: Platform, params: unknown): Movable {
  requireDeployment(platform);
  const { binding, name } = parseInput(objectName, params);
  return { SESSIONS: platform.session, AGENTS: platform.agent, JOBS: platform.jobs }[binding](name);
}

export const deployment = defineFeature({
  routes: [
    handle(routes.show, async ({ platform }) => requireDeployment(platform)),
    handle(routes.dump, async ({ platform, params }) => {
      const { body } = await objectAt(platform, params).dump();
      return new Response(body, { headers: { "content-type": "application/x-ndjson" } });
    }),
    handle(routes.load, async ({ platform, params, request }) => {
      const object = objectAt(platform, params);
      const has_timers = await object.load(new Response(await readBytes(request, largestObjectMegabytes)));
      await object.restart().catch(() => {});
      return { has_timers };
    }),
  ],
});
