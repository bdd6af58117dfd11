/** Does what a rule says. Each action is harmless to repeat, and is recorded after it is done. */
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import { digest } from "../../core/ids.ts";
import type { Platform } from "../../platform/index.ts";
import { notify } from "../inbox/index.ts";
import { deliverReport } from "../outbox/index.ts";
import { findSession } from "../sessions/index.ts";
import { advance } from "../triggers/index.ts";
import { isFiring } from "./fire.ts";
import { type Outcome, settle } from "./settle.ts";
import type { StoredRule } from "./store.ts";
import { type Firing, firingTable as firings } from "./tables.ts";

type Action = (platform: Platform, rule: StoredRule, firing: Firing) => Promise<Outcome>;

const succeeded: Outcome = { status: "succeeded" };
const noChat: Outcome = { status: "skipped", reason: "It happened in no chat." };

const keyOf = ({ rule_id, key }: Firing): Promise<string> => digest(`${rule_id} ${key}`);

const actions: Record<StoredRule["action"], Action> = {
  run: async (_platform, _rule, { told }) => ({ status: "queued", detail: told?.event }),

  async notify(platform, { name: title, level, deliver_to }, firing) {
    const note = { id: `rule ${await keyOf(firing)}`, level, title, body: firing.told?.note ?? "" };
    const lost = deliver_to && !(await deliverReport(platform, deliver_to, { ...note, session_id: firing.session_id }));
    await notify(platform, [{ ...note, session_id: firing.session_id }]);
    return lost ? { ...succeeded, reason: `It is only in the inbox: ${deliver_to} is gone.` } : succeeded;
  },

  async message(platform, { chat_id, instructions }, firing) {
    const target_id = firing.target_id ?? chat_id ?? firing.session_id;
    if (!target_id) return noChat;
    const session = await findSession(platform, target_id);
    if (!session) throw new RoostError("not_found", "Its chat has been deleted. Give the rule another.");
    const store = (change: Partial<Firing>): Promise<unknown> =>
      platform.database.update(firings).set(change).where(isFiring(firing));
    await store({ target_id });
    try {
      const { id } = await session.submit(await keyOf(firing), `${instructions}\n\n${firing.told?.event}`, "rule");
      await store({ message_id: id });
    } catch (error) {
      // The instructions were changed between two attempts, and the first stands.
      if (toRoostError(error).code !== "conflict") throw error;
    }
    return succeeded;
  },

  async cancel(platform, _rule, firing) {
    const { session_id, cursor } = firing;
    const session = session_id && (await findSession(platform, session_id));
    if (!session) return noChat;
    if ((await session.chat()).progress.cursor !== cursor) {
      return firing.target_id ? succeeded : { status: "skipped", reason: "It had moved on by then." };
    }
    await platform.database.update(firings).set({ target_id: session_id }).where(isFiring(firing));
    await session.cancel();
    return succeeded;
  },
};

export async function act(platform: Platform, rule: StoredRule, firing: Firing): Promise<void> {
  const outcome = await actions[rule.action](platform, rule, firing);
  await settle(platform, firing, outcome);
  if (outcome.status === "queued") await advance(platform, rule.agent_id);
}
