/** The chats of a team's orchestrator and workers. */
import { RoostError } from "../../contracts/errors.ts";
import { hasEnded, orchestrator } from "../../contracts/teams.ts";
import { sessionIdFor } from "../../core/ids.ts";
import { stateOf } from "../../core/session-status.ts";
import type { Platform } from "../../platform/index.ts";
import { findSession, subagentsOf } from "../sessions/index.ts";
import { openWorkChat } from "../triggers/index.ts";
import { taskOf } from "./states.ts";
import { requireTeam } from "./store.ts";
import type { StoredTask, TeamRow } from "./tables.ts";

const windDown = { looks: 100, ms: 100 };

/** Harmless to repeat. Resolves with the chat's id. */
export async function openMember(
  platform: Platform,
  team: TeamRow,
  folder: string,
  task?: StoredTask,
): Promise<string> {
  const id = task ? await sessionIdFor(`${team.id}/${task.id}/${task.round}`) : team.session_id;
  const work = {
    ...{ ...team, working_folder: folder, memory: false },
    name: task?.title ?? `Orchestrator of ${team.name}`,
    backend: task ? team.backend : null,
  };
  await openWorkChat(platform, id, work, { source: "team", team: { id: team.id, member: task?.id ?? orchestrator } });
  return id;
}

/** Ends the commands and the coding agent that a member has left running, so that nothing changes its worktree. */
export async function stopJobs(platform: Platform, id: string): Promise<void> {
  const { commands, coders } = platform.host;
  for (const chat of [id, ...(await subagentsOf(platform, [id]))]) {
    const running = (await commands.jobs({ chat })).filter(({ state }) => state === "running");
    for (const job of running) await commands.stopJob({ chat, id: job.id });
    await coders.release({ chat });
  }
}

/** Ends a member's turn and all that it has started. Its chat stays. */
export async function dismiss(platform: Platform, id: string): Promise<void> {
  const session = await findSession(platform, id);
  for (let looks = 0; session && stateOf(await session.chat()) !== "idle"; looks++) {
    if (looks === windDown.looks) throw new RoostError("unavailable", "A member's turn has not ended yet.");
    await session.cancel(true);
    await scheduler.wait(windDown.ms);
  }
  await stopJobs(platform, id);
  // A coding agent's thread is bound to the worktree, and ends with it.
  if ((await session?.chat())?.usedBackend) await platform.host.coders.erase({ chat: id });
}

/** The chat of a member who can be spoken to now. A worker's folder must stay as it is once it has reported. */
export async function findMember(platform: Platform, teamId: string, member: string): Promise<string> {
  const team = await requireTeam(platform, teamId);
  if (hasEnded(team)) throw new RoostError("conflict", "That team has ended, so its members get no messages.");
  if (member === orchestrator && team.has_chat) return team.session_id;
  if (member === orchestrator) throw new RoostError("conflict", "That team has not started. Try again when it has.");
  const { status, session_id, ask } = taskOf(team, member);
  if (status === "working" && session_id && ask?.message_id) return session_id;
  throw new RoostError("conflict", `Nobody works on "${member}" just now (${status}). Say it in your answer instead.`);
}
