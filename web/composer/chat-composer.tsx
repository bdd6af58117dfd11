import { type ReactNode, useMemo } from "react";
import { type SessionView, sessionRoutes } from "../../contracts/sessions.ts";
import { api } from "../server/api.ts";
import { useChat } from "../sessions/chat-scope.tsx";
import { Composer } from "./composer.tsx";
import type { ChatChange } from "./use-inherited.ts";

export function ChatComposer({ view }: { view: SessionView }): ReactNode {
  const { jumpToEnd } = useChat();
  const { id, agent_id, project_id, model, working_folder, mode, approval, generation, memory, backend } = view;
  // A question waits for a message, with no turn to stop or to steer.
  const busy = view.state !== "idle" && !view.question;

  // The view is new with each piece of an answer, which the box has no need to follow.
  const steady = useMemo(
    () => ({
      options: { agent_id, project_id, model, working_folder, mode, approval, generation, memory, backend },
      onChange: (body: ChatChange) => api.call(sessionRoutes.change, { params: { id }, body }),
      onDraft: (draft: string) => api.call(sessionRoutes.prepare, { params: { id }, body: { draft } }),
    }),
    [id, agent_id, project_id, model, working_folder, mode, approval, generation, memory, backend],
  );

  return (
    <Composer
      {...steady}
      chat={id}
      placeholder={busy ? "Add a message to the queue…" : view.question ? "Type your answer…" : "Reply…"}
      context={view.context}
      busy={busy}
      onSent={jumpToEnd}
    />
  );
}
