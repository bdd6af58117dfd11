import { GitBranch, type LucideIcon, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { type SessionMessage, sessionRoutes } from "../../contracts/sessions.ts";
import { storeDraft } from "../composer/use-draft.ts";
import { Button, IconButton } from "../design/button.tsx";
import { firstClick } from "../design/first-click.ts";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { useChat } from "../sessions/chat-scope.tsx";

interface MessageActionProps {
  icon: LucideIcon;
  label: string;
  /** The label is shown, for where the icon alone would be a riddle. */
  worded?: boolean;
  run(): Promise<unknown>;
}

/** A small button under a message, with the server's reason beside it if it is refused. */
export function MessageAction({ icon: Icon, label, worded, run }: MessageActionProps): ReactNode {
  const action = useAction();
  const button = { "aria-busy": action.pending, onClick: firstClick(() => action.pending || action.run(run)) };
  return (
    <>
      {worded ? (
        <Button variant="quiet" {...button}>
          <Icon /> {label}
        </Button>
      ) : (
        <IconButton icon={Icon} label={label} {...button} />
      )}
      {action.error && (
        <span role="alert" className="action-failure">
          {action.error.message}
        </span>
      )}
    </>
  );
}

/** A fork from one's own message ends just before it, and has its text in the box to change. */
export function ForkButton({ message }: { message: SessionMessage }): ReactNode {
  const { id } = useChat();
  const [, navigate] = useLocation();

  async function fork(): Promise<void> {
    const before = message.role === "user";
    const copy = await api.call(sessionRoutes.fork, { params: { id }, body: { message_id: message.id, before } });
    if (before) storeDraft(copy.id, message.text, message.attachments);
    navigate(`/chats/${copy.id}`);
  }

  return <MessageAction icon={GitBranch} label="Fork from here" worded={message.role === "tool"} run={fork} />;
}

export function RetryButton(): ReactNode {
  const { id, idle, rewindable } = useChat();
  if (!idle || !rewindable) return null;
  return <MessageAction icon={RotateCw} label="Retry" run={() => api.call(sessionRoutes.retry, { params: { id } })} />;
}
