import { type Naming, type PullProgress, ollamaModelRoutes as routes } from "../../../contracts/chat/ollama-models.ts";
import { invalidField } from "../../../contracts/errors.ts";
import { lineStream } from "../../../platform/http/streams.ts";
import { removeLocalModel } from "../../local-models/index.ts";
import { findNamed } from "../choose-model.ts";
import { dialectHandler } from "../dialect.ts";
import { describeModel, listModels } from "../models.ts";
import { capabilities, modelInfo, toTag } from "./describe.ts";
import { ollamaError } from "./errors.ts";
import { startPull } from "./pull.ts";

const handle = dialectHandler(ollamaError);

// Clients compare this with the release that brought a feature that they need.
const apiVersion = "0.24.0";
const never = "2262-01-01T00:00:00.000Z";

function nameOf({ model, name }: Naming): string {
  const given = (model || name)?.trim();
  if (!given) throw invalidField("model", "This field is required.");
  return given;
}

async function lastOf(lines: AsyncIterable<PullProgress>): Promise<PullProgress> {
  let last = { status: "" };
  for await (last of lines);
  return last;
}

export const ollamaModelEndpoints = [
  handle(routes.tags, async (call) => {
    const [listed, files] = await Promise.all([listModels(call), call.platform.host.models.list({})]);
    return {
      models: await Promise.all(
        listed.map((model) =>
          toTag(
            model,
            files.find(({ id }) => id === model.id),
          ),
        ),
      ),
    };
  }),

  handle(routes.show, async (call) => {
    const model = await describeModel(call, nameOf(call.body));
    const file = model.local ? await call.platform.host.models.find({ id: model.id }) : undefined;
    const { details, modified_at } = await toTag(model, file);
    const modelfile = { modelfile: `FROM ${model.id}\n`, parameters: "", template: "" };
    return {
      details,
      modified_at,
      model_info: modelInfo(model, file),
      capabilities: capabilities(file),
      ...modelfile,
    };
  }),

  handle(routes.ps, async (call) => {
    const { engine, models } = call.platform.host;
    const [resident, listed, files] = await Promise.all([engine.resident({}), listModels(call), models.list({})]);
    const loaded = resident.flatMap(({ id, device, context_size, expires_at }) =>
      listed
        .filter((model) => model.id === id)
        .map(async (model) => {
          const tag = await toTag(
            model,
            files.find((file) => file.id === id),
          );
          return {
            ...tag,
            expires_at: expires_at ?? never,
            size_vram: device === "cpu" ? 0 : tag.size,
            context_length: context_size,
          };
        }),
    );
    return { models: await Promise.all(loaded) };
  }),

  handle(routes.pull, async (call) => {
    const { body, replyWhenDone } = call;
    const lines = await startPull(call, nameOf(body));
    return body.stream === false ? replyWhenDone(lastOf(lines)) : lineStream(lines, ollamaError);
  }),

  handle(routes.remove, async ({ platform, body }) => {
    await removeLocalModel(platform, (await findNamed(platform, nameOf(body))).id);
    return { status: "success" as const };
  }),

  handle(routes.version, async ({ platform }) => ({
    version: apiVersion,
    roost_version: (await platform.host.system.identity({})).version,
  })),
];
