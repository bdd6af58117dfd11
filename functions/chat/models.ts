import { RoostError } from "../../contracts/errors.ts";
import { modelRoutes } from "../../contracts/models.ts";
import { handle } from "../../platform/http/endpoint.ts";
import { openaiError } from "./openai/errors.ts";

export const modelEndpoints = [
  handle(modelRoutes.list, async ({ platform, caller }) => ({
    object: "list" as const,
    data: await platform.models.list({ openOnly: caller.kind !== "owner" }),
  })),
  handle(
    modelRoutes.show,
    async ({ platform, caller, params }) => {
      const { id } = await platform.models.find(params.id);
      const listed = await platform.models.list({ openOnly: caller.kind !== "owner" });
      const model = listed.find((candidate) => candidate.id === id);
      if (!model) throw new RoostError("model_not_found", `There is no model "${id}". GET /v1/models lists them.`);
      return model;
    },
    openaiError,
  ),
];
