/** Finds what the user means by an id, the start of one, or a name. */
import { type Agent, agentRoutes } from "../contracts/agents.ts";
import { RoostError } from "../contracts/errors.ts";
import { type Project, projectRoutes } from "../contracts/projects.ts";
import { type SessionView, sessionRoutes } from "../contracts/sessions.ts";
import type { Caller } from "./connection.ts";

const withoutKind = (id: string): string => id.slice(id.indexOf("_") + 1);

/** Enough of an id to tell it from the others. A grant's ends in a number that sets it apart from its siblings. */
export const shortId = (id: string): string => withoutKind(id).replace(/([\da-f]{8})[\da-f]{24}/, "$1");

export function pick<Item extends { id: string; name?: string; title?: string | null }>(
  items: Item[],
  given: string,
  kind: string,
  hint: string,
): Item {
  const tests = [
    ({ id }: Item) => id === given || shortId(id) === given,
    ({ name, title }: Item) => (name ?? title)?.toLowerCase() === given.toLowerCase(),
    ({ id }: Item) => given.length >= 4 && (withoutKind(id).startsWith(given) || id.startsWith(given)),
  ];
  const [item, other] = tests.map((test) => items.filter(test)).find((found) => found[0]) ?? [];
  if (other) throw new RoostError("conflict", `More than one ${kind} matches "${given}". Give its id. ${hint}`);
  if (!item) throw new RoostError("not_found", `There is no ${kind} "${given}". ${hint}`);
  return item;
}

export const agentOption = ["-a, --agent <agent>", "a name or an id from `roost agents`"] as const;

export async function findAgent(client: Caller, given: string): Promise<Agent> {
  return pick((await client.call(agentRoutes.list, {})).data, given, "agent", "`roost agents` lists them.");
}

export async function findProject(client: Caller, given: string): Promise<Project> {
  const { data } = await client.call(projectRoutes.list, {});
  const names = data.map(({ name }) => name).join(", ");
  return pick(data, given, "project", names ? `There are: ${names}.` : "Make one in the web app.");
}

export interface ChatFilter {
  agent_id?: string;
  project_id?: string;
}

/** With no name, the latest chat that a person began. */
export async function findChat(client: Caller, given?: string, filter: ChatFilter = {}): Promise<SessionView> {
  const show = (id: string): Promise<SessionView> => client.call(sessionRoutes.show, { params: { id } });
  if (given && /^session_[\da-f]{32}$/.test(given)) return show(given);
  const query = { ...(given === undefined && filter), limit: 1000 };
  const { data } = await client.call(sessionRoutes.list, { query });
  if (given !== undefined) return show(pick(data, given, "chat", "`roost chats` lists them.").id);
  const latest = data.find(({ source }) => source === "ui" || source === "api");
  if (!latest) throw new RoostError("not_found", "There is no such chat yet. Start one with `roost chat`.");
  return show(latest.id);
}

/** For things whose names need not differ. What matches none is left for the server to refuse. */
export function idOf(all: { id: string; name: string }[], given: string, plural: string): string {
  const [one, ...others] = all.filter(({ id, name }) => id === given || name === given);
  if (others[0]) throw new RoostError("conflict", `Several ${plural} are named "${given}". Give the id of one.`);
  return one?.id ?? given;
}
