import type { ReactNode } from "react";
import useSWR from "swr";
import { Link } from "wouter";
import { taskRoutes, teamHeldNotice } from "../../contracts/tasks.ts";
import { teamRoutes } from "../../contracts/teams.ts";
import { api } from "../server/api.ts";

/** The way on for a chat that its task or its team has paused, since only that can resume it. */
export function HeldLink({ chat, notice }: { chat: string; notice: string }): ReactNode {
  const noun = notice === teamHeldNotice ? "team" : "task";
  const asked = { query: { session_id: chat } };
  const { data: id } = useSWR([`${noun} of`, chat], async () => {
    const found = noun === "team" ? api.call(teamRoutes.list, asked) : api.call(taskRoutes.list, asked);
    return (await found).data[0]?.id;
  });
  return (
    <Link className="button" data-variant="outline" href={id ? `/${noun}s/${id}` : `/${noun}s`}>
      Open the {noun}
    </Link>
  );
}
