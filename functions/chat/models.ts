import { RoostError, toRoostError } from "../../contracts/errors.ts";
import { type ListedModel, modelRoutes } from "../../contracts/models.ts";
import { type Call, handle, mayUseProviders } from "../../platform/http/endpoint.ts";
import { anthropicError } from "./anthropic/errors.ts";
import { toAnthropicModel, toAnthropicPage } from "./anthropic/models.ts";
import { findNamed } from "./choose-model.ts";
import { openaiError } from "./openai/errors.ts";

type Asker = Pick<Call, "platform" | "caller">;

export function listModels({ platform, caller }: Asker): Promise<ListedModel[]> {
  return platform.models.list({ openOnly: !mayUseProviders(caller) });
}

export async function describeModel(call: Asker, name: string): Promise<ListedModel> {
  const { id } = await findNamed(call.platform, name);
  const model = (await listModels(call)).find((candidate) => candidate.id === id);
  if (!model) throw new RoostError("model_not_found", `There is no model "${id}". GET /v1/models lists them.`);
  return model;
}

/** The two vendors share these paths, so a header tells their clients apart. */
async function inVendorShape<Value>(
  request: Request,
  found: Promise<Value>,
  toAnthropic: (value: Value) => object,
): Promise<Response | Value> {
  if (!request.headers.has("anthropic-version")) return found;
  return found
    .then((value) => Response.json(toAnthropic(value)))
    .catch((thrown: unknown) => {
      const error = toRoostError(thrown);
      return Response.json(anthropicError(error), { status: error.status });
    });
}

export const modelEndpoints = [
  handle(
    modelRoutes.list,
    (call) => {
      const list = listModels(call).then((data) => ({ object: "list" as const, data }));
      return inVendorShape(call.request, list, ({ data }) => toAnthropicPage(data, call.request));
    },
    openaiError,
  ),
  handle(
    modelRoutes.show,
    (call) => inVendorShape(call.request, describeModel(call, call.params.id), toAnthropicModel),
    openaiError,
  ),
];
