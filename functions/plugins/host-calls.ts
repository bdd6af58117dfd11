/** The host calls that need a model or an agent. A plugin's gateway passes them on. */
import { RoostError } from "../../contracts/errors.ts";
import type { ModelRequest } from "../../contracts/model-port.ts";
import { notGranted, type Permission } from "../../contracts/plugin-manifest.ts";
import { grantOf, type Plugin, type PluginInference, pluginRoutes as routes } from "../../contracts/plugins.ts";
import { collectAnswer, textOf } from "../../core/answer.ts";
import { sessionIdFor } from "../../core/ids.ts";
import { firstLine } from "../../core/session-state.ts";
import { handle } from "../../platform/http/endpoint.ts";
import { lineStream } from "../../platform/http/streams.ts";
import type { Platform } from "../../platform/index.ts";
import type { Model } from "../../platform/models.ts";
import { listAgents } from "../agents/index.ts";
import { dispatchJob } from "../sessions/index.ts";
import { defaultModel } from "../settings/index.ts";

async function holderOf({ host }: Platform, id: string, right: Permission): Promise<Plugin> {
  const plugin = await host.plugins.show({ id });
  if (!grantOf(plugin).includes(right)) throw notGranted(plugin.manifest, right);
  return plugin;
}

async function modelFor(platform: Platform, plugin: Plugin, named: string | undefined): Promise<Model> {
  const model = await (named ? platform.models.find(named) : defaultModel(platform));
  if (model.local || grantOf(plugin).includes("remote-inference")) return model;
  const local = !named && (await platform.models.find(undefined).catch(() => undefined));
  if (local) return local;
  const { message } = notGranted(plugin.manifest, "remote-inference");
  throw new RoostError("forbidden", `${model.id} is not a local model. ${message}`);
}

async function* infer(
  platform: Platform,
  plugin: Plugin,
  { prompt, system, schema, model: named, ...sampling }: PluginInference,
  signal: AbortSignal,
): AsyncGenerator<{ text: string; model: string }> {
  const model = await modelFor(platform, plugin, named);
  const caller = `plugin:${plugin.id}`;
  const request: ModelRequest = {
    ...sampling,
    model: model.id,
    messages: [
      ...(system ? [{ role: "system", text: system } as const] : []),
      { role: "user", parts: [{ type: "text", text: prompt }] },
    ],
    response_format: schema && { schema },
    caller,
    priority: "schedule",
  };
  const answer = await collectAnswer(model.generate(request, signal, { purpose: "plugin", caller }));
  yield { text: textOf(answer.parts), model: model.id };
}

export const hostCallEndpoints = [
  handle(routes.infer, async ({ platform, params, body, signal }) => {
    const plugin = await holderOf(platform, params.id, "inference");
    return lineStream(infer(platform, plugin, body, signal), (error) => ({ error }));
  }),
  handle(routes.dispatch, async ({ platform, params, body: { key, text, agent: named } }) => {
    const { id, installed_at } = await holderOf(platform, params.id, "dispatch");
    const agents = await listAgents(platform);
    const agent =
      agents.find((one) => one.id === named) ?? agents.find(({ name }) => name.toLowerCase() === named.toLowerCase());
    if (!agent) throw new RoostError("not_found", `There is no agent "${named}". \`roost agents\` lists them.`);
    const session_id = await sessionIdFor(JSON.stringify([id, installed_at, agent.id, key]));
    // These are not the owner's words, so nothing is allowed or remembered on the strength of them.
    const options = { approval: "ask", memory: false, title: `${id}: ${firstLine(text)}` } as const;
    await dispatchJob(platform, session_id, agent.id, options, `The plugin ${id} sends this job:\n\n${text}`);
    return { session_id };
  }),
];
