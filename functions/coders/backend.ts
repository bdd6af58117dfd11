/** An outside coding agent in the place of a chat's model. */
import { RoostError } from "../../contracts/errors.ts";
import type { SessionMessage } from "../../contracts/sessions.ts";
import type { Media } from "../../core/message-text.ts";
import type { Backend } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { defaultModel, readStored } from "../settings/index.ts";
import { callTools } from "./calls.ts";
import { launchOf } from "./launch.ts";
import { askingIn, promptText } from "./prompt.ts";
import { requireInstalled } from "./store.ts";

async function imagesIn({ host }: Platform, chat: string, messages: SessionMessage[]): Promise<Media> {
  const attached = messages.flatMap((message) => (message.role === "user" && message.attachments) || []);
  const images = attached.filter(({ kind }) => kind === "image");
  const urls = images.map(
    async ({ id, media_type }) => [id, `data:${media_type};base64,${await host.blobs.whole({ chat, id })}`] as const,
  );
  return new Map(await Promise.all(urls));
}

export const backend: Backend = {
  tools: callTools,

  check: async (platform, id) => void (await requireInstalled(platform, id)),

  async setUp(platform, id, { model, workingFolder }, rights) {
    const { name, roost_models } = await requireInstalled(platform, id);
    const refuse = (why: string, param = "backend"): never => {
      throw new RoostError("conflict", why, { param });
    };
    if (rights.sandboxOf) refuse(`${name} would run outside this agent's sandbox. Use an agent that has none.`);
    if (!rights.features.tools) refuse(`This agent may only talk, and ${name} has tools. Use another agent.`);
    if (!workingFolder) refuse(`${name} needs a working folder. Choose one for this chat.`, "working_folder");
    if (roost_models) return (await (model ? platform.models.find(model) : defaultModel(platform))).id;
    if ((await readStored(platform)).privacy.enabled)
      refuse(
        `On its own account, ${name} would bypass the privacy filter. Have it use Roost's models, or turn the filter off.`,
      );
    return model ?? (await defaultModel(platform).catch(() => undefined))?.id ?? "";
  },

  async *answer(platform, { chat, history, signal }) {
    const { backend: id, workingFolder: folder } = chat.turn?.setup ?? {};
    if (!chat.turn || !id || !folder) throw new Error("The turn was not prepared.");
    const { coders } = platform.host;
    const asking = askingIn(history);
    const [launch, lastSent, media] = await Promise.all([
      requireInstalled(platform, id).then((coder) => launchOf(platform, coder, chat)),
      coders.lastSent({ chat: chat.id, coder: id }),
      imagesIn(platform, chat.id, asking.after ? [] : asking.inputs),
    ]);
    const about = { chat: chat.id, agent: chat.agentId, turn: chat.turn.id, folder, launch };
    const text = promptText(chat, asking, lastSent, media);
    yield* coders.answer({ ...about, id: asking.id, after: asking.after, text, images: [...media.values()] }, signal);
  },
};
