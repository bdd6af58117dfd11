/** Does what each team's row asks for. One run goes at a time, and all that it does is harmless to repeat. */
import { eq, inArray } from "drizzle-orm";
import { toRoostError } from "../../contracts/errors.ts";
import { restoredNotice } from "../../contracts/storage.ts";
import { underWay } from "../../contracts/tasks.ts";
import { hasEnded } from "../../contracts/teams.ts";
import { statusOf } from "../../core/session-status.ts";
import type { Platform } from "../../platform/index.ts";
import type { SessionObject } from "../../platform/objects.ts";
import { notify } from "../inbox/index.ts";
import { isSpent, tickMs, waitsForPlan, withStatus } from "../plans/index.ts";
import { checkEffect } from "./check.ts";
import { askedChat, isGoing, outOfBudget, withTask } from "./states.ts";
import { changeTeam } from "./store.ts";
import { type Ask, type TeamRow, teamTable as teams } from "./tables.ts";
import { choreJob, planJob } from "./timer.ts";

/** What the passing of time means for a running team. */
function ticked(team: TeamRow): TeamRow {
  if (team.status !== "running") return team;
  const spent = isSpent(team, "seconds");
  const longest = team.budget.step_seconds ?? Number.POSITIVE_INFINITY;
  return team.tasks.reduce(
    (next, { id, ask }) => {
      if (!ask || ask.stopping) return next;
      // While it waits for the owner, an attempt's clock starts anew.
      if (ask.waits) return withTask(next, id, { ask: { ...ask, since: team.used.seconds } });
      const stopping = spent ? "budget" : team.used.seconds - ask.since >= longest ? "timeout" : null;
      return withTask(next, id, { ask: { ...ask, stopping } });
    },
    spent ? outOfBudget(team, "seconds") : team,
  );
}

async function release(session: SessionObject): Promise<void> {
  if (waitsForPlan(statusOf(await session.chat()).notice)) await session.resume();
}

async function driveAsk(session: SessionObject, { key, text, message_id, begun, stopping }: Ask): Promise<void> {
  const message = message_id ?? (await session.submit(key, text, "team", { client_id: key })).id;
  if (!stopping) return release(session);
  const { queue, turn } = await session.chat();
  if (queue.some(({ id }) => id === message)) await session.removeQueued(message);
  else if (begun || turn?.id === message) await session.cancel();
}

async function deliver(platform: Platform, { id, outbox, has_chat, session_id }: TeamRow): Promise<void> {
  for (const { report, happening } of outbox) {
    if (report) await notify(platform, [{ ...report, session_id: has_chat ? session_id : null }]);
    if (happening) await platform.announce(happening);
  }
  const told = new Set(outbox.map((one) => one.id));
  await changeTeam(platform, id, (row) => ({ ...row, outbox: row.outbox.filter((one) => !told.has(one.id)) }));
}

async function driveTeam(platform: Platform, read: TeamRow): Promise<void> {
  const team = read.status === "running" ? await changeTeam(platform, read.id, ticked) : read;
  if (!team) return;
  const { id } = team;
  if (team.status === "planning") await platform.jobs().start({ name: id, job: planJob, payload: { id } });
  for (const { chore, status } of [team, ...team.tasks]) {
    if (!chore) continue;
    const { kind, serial } = chore;
    const unwanted = hasEnded(team) || status === "dropped";
    if (kind === "check" && unwanted) await platform.host.commands.cancel(checkEffect(team, serial));
    await platform.jobs().start({ name: `${id}/${serial}`, job: choreJob, payload: { id, serial } });
  }
  for (const task of team.tasks) {
    const chat = askedChat(team, task);
    if (chat && task.ask && (isGoing(team) || task.ask.stopping)) await driveAsk(platform.session(chat), task.ask);
  }
  // It may have been held while it answered a worker.
  if (isGoing(team) && team.has_chat) await release(platform.session(team.session_id));
  if (team.outbox[0]) await deliver(platform, team);
}

/** Resolves with when to look again. */
export async function driveTeams(platform: Platform): Promise<number | undefined> {
  const owed = await platform.database.select().from(teams).where(eq(teams.owed, true));
  // One that only waits for the owner needs no clock.
  let again = owed.some(({ status }) => status !== "waiting");
  for (const team of owed) {
    // One team's trouble must not stop the clocks of the others.
    await driveTeam(platform, team).catch((thrown: unknown) => {
      again = true;
      console.warn(`team ${team.id} could not go on just now: ${toRoostError(thrown).message}`);
    });
  }
  return again ? Date.now() + tickMs : undefined;
}

/** The repository is not in a backup, so no chore is taken up again before the owner has looked. */
export async function pauseAfterRestore(platform: Platform): Promise<string | undefined> {
  const open = await platform.database.select().from(teams).where(inArray(teams.status, underWay));
  for (const { id } of open) {
    await changeTeam(platform, id, (team) => ({
      ...withStatus(team, "paused", restoredNotice),
      chore: null,
      tasks: team.tasks.map((task) => ({ ...task, chore: null })),
    }));
  }
  return open[0] && `Teams that were under way, and are paused: ${open.map(({ name }) => name).join(", ")}.`;
}
