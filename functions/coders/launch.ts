import type { Coder } from "../../contracts/coders.ts";
import type { Launch } from "../../contracts/host/coders.ts";
import type { Chat } from "../../core/session-state.ts";
import type { Platform } from "../../platform/index.ts";
import { keyForChat } from "../trust/index.ts";
import { keyFor } from "./keys.ts";
import { known, pointAny } from "./known.ts";
import { variablesOf } from "./store.ts";

const assumedWindow = 128_000;

/** How to start an agent. Without a chat, it is only asked about itself. */
export async function launchOf(platform: Platform, coder: Coder, chat?: Chat): Promise<Launch> {
  const { id, name, command, args, roost_models, roost_tools } = coder;
  const { url } = await platform.host.coders.look({ commands: [] });
  const model = roost_models && chat?.head?.model ? await platform.models.find(chat.head.model) : undefined;
  const pointing =
    chat &&
    model &&
    (known.get(id)?.point ?? pointAny)({
      url,
      model: model.id,
      context: (await model.window()) ?? assumedWindow,
      key: await keyForChat(platform, await keyFor(platform, id, model.local ? "models" : "providers"), chat.id),
    });
  return {
    ...{ id, name, command, args },
    env: { ...known.get(id)?.env, ...pointing?.env, ...(await variablesOf(platform, coder)) },
    mode: known.get(id)?.mode,
    meta: known.get(id)?.meta,
    through_roost: roost_models,
    model: pointing?.model ?? null,
    mcp: roost_tools ? { url: `${url}/mcp`, key: await keyFor(platform, id, "mcp") } : null,
  };
}
