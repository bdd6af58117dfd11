import { toRoostError } from "../../contracts/errors.ts";
import type { SessionMessage, TurnChoices } from "../../contracts/sessions.ts";
import { assemblePrompt } from "../../core/transcript.ts";
import type { Call } from "../../platform/http/endpoint.ts";

type Asker = Pick<Call, "platform" | "promptHead" | "signal">;
type Chat = TurnChoices & { id: string; messages: SessionMessage[] };

/** What stands in its way, such as a model that is still downloading, is for the real request to report. */
export async function workAhead(call: Asker, chat: Chat, draft: string): Promise<{ prepared: boolean }> {
  const prepared = await computeAhead(call, chat, draft).catch((error: unknown) => {
    if (toRoostError(error).code === "internal") throw error;
    return false;
  });
  return { prepared };
}

/** Has a local model compute what the chat's next request will begin with. A draft never goes to a provider. */
async function computeAhead({ platform, promptHead, signal }: Asker, chat: Chat, draft: string): Promise<boolean> {
  const head = await promptHead(chat);
  const { prepare } = await platform.models.find(head.model);
  if (!prepare) return false;
  const request = assemblePrompt(chat.id, head, chat.messages);
  if (draft) request.messages.push({ role: "user", parts: [{ type: "text", text: draft }] });
  await prepare(request, signal);
  return true;
}
