import { z } from "zod";
import { sessionOptions } from "../../contracts/sessions.ts";
import { useAgents } from "../agents/queries.ts";
import { useProjects } from "../projects/queries.ts";

export const chatChoices = sessionOptions
  .pick({ model: true, working_folder: true, project_id: true, mode: true, approval: true, generation: true })
  // An earlier release may have left a message in the outbox, without `memory` or `backend`.
  .extend({
    agent_id: z.string(),
    memory: z.boolean().default(true),
    backend: sessionOptions.shape.backend.default(null),
  });
export type ChatChoices = z.infer<typeof chatChoices>;

/** What can still change once a chat has started. */
export type ChatChange = Partial<Omit<ChatChoices, "agent_id">>;

/** What a chat that names no model or folder gets from its project and its agent. */
export function useInherited({ agent_id, project_id }: ChatChoices): { model: string | null; folder: string | null } {
  const agent = useAgents().data?.find(({ id }) => id === agent_id);
  const project = useProjects().data?.find(({ id }) => id === project_id);
  return { model: agent?.model ?? null, folder: project?.working_folder ?? agent?.working_folder ?? null };
}
