/** The chat in which unattended work runs. */
import type { SessionOrigin } from "../../contracts/sessions.ts";
import type { WorkSettings } from "../../contracts/triggers.ts";
import type { Platform } from "../../platform/index.ts";
import { folderOf } from "../files/index.ts";
import { findProject } from "../projects/index.ts";
import { checkOptions, createSession } from "../sessions/index.ts";

/** Refuses a missing folder or project now, and not at night. A model may be one that is still to be pulled. */
export async function checkWork<Fields extends Partial<WorkSettings>>(
  platform: Platform,
  fields: Fields,
): Promise<Fields> {
  return { ...fields, ...(await checkOptions(platform, fields)) };
}

/** Each entry as it is, and a command's parts as an approval would spell them. */
async function subjectsOf({ host }: Platform, allow: string[], folder: string | null): Promise<string[]> {
  const subjects = new Set(allow);
  for (const command of allow.filter((entry) => /\s/.test(entry))) {
    // Without its folder no command runs, and the turn says why.
    const touches = folder ? await host.commands.judge({ folder, command }).catch(() => []) : [];
    for (const { kind, subject } of touches) if (kind !== "mention") subjects.add(subject);
  }
  return [...subjects];
}

export interface Work extends WorkSettings {
  agent_id: string;
  name: string;
  memory: boolean;
  backend?: string | null;
}

/** Harmless to repeat with the same id. */
export async function openWorkChat(platform: Platform, id: string, work: Work, origin: SessionOrigin): Promise<void> {
  const { agent_id: agentId, name: title, model, working_folder, approval, memory, backend = null } = work;
  const project = work.project_id ? await findProject(platform, work.project_id) : undefined;
  const granted = await subjectsOf(platform, work.allow, await folderOf(platform, work));
  const options = { title, model, working_folder, approval, memory, backend, project_id: project?.id ?? null };
  await createSession(platform, { id, agentId, options, origin: { ...origin, granted } });
}
