import { createContext, type ReactNode, type RefObject, use, useMemo, useRef } from "react";
import type { Change } from "../../contracts/files.ts";
import type { SessionView } from "../../contracts/sessions.ts";
import type { ShellJob } from "../../contracts/shell.ts";
import { useChanges } from "../files/use-changes.ts";
import { useJobs } from "../jobs/use-jobs.ts";
import { PaneFrame } from "../shell/page.tsx";

interface Chat {
  id: string;
  idle: boolean;
  /** A subagent's chat takes no messages. */
  readOnly: boolean;
  /** False too with a coding agent, which keeps its own history. */
  rewindable: boolean;
  /** It has handed work to a subagent. */
  delegated: boolean;
  agentId: string;
  changes: Change[];
  jobs: ShellJob[];
  /** Its pane has the keyboard. */
  focused: boolean;
  jumpToEnd(): void;
  /** Where the conversation puts what `jumpToEnd` calls. */
  jumpRef: RefObject<(() => void) | null>;
}

type Live = Pick<SessionView, "running" | "output" | "approvals">;

const ChatContext = createContext<Chat>({
  id: "",
  idle: false,
  readOnly: true,
  rewindable: false,
  delegated: false,
  agentId: "",
  changes: [],
  jobs: [],
  focused: true,
  jumpToEnd() {},
  jumpRef: { current: null },
});

/** Changes with each piece of a command's output, so only a call that has no result yet reads it. */
export const LiveCalls = createContext<Live>({ running: [], output: {}, approvals: [] });

export const useChat = (): Chat => use(ChatContext);

/** Tells the parts of a chat which one they are in, without rendering them again as an answer streams. */
export function ChatScope({ view, children }: { view: SessionView; children: ReactNode }): ReactNode {
  const { id, agent_id: agentId, messages, running, output, approvals } = view;
  const idle = view.state === "idle";
  const readOnly = view.parent_id !== null;
  const rewindable = !readOnly && !view.backend;
  const delegated = useMemo(
    () => messages.some((message) => message.role === "tool" && message.view?.kind === "subagent"),
    [messages],
  );
  const changes = useChanges(id, messages);
  const jobs = useJobs(id, messages);
  const { focused } = use(PaneFrame);
  const jumpRef = useRef<() => void>(null);
  const chat = useMemo(
    () => ({
      id,
      agentId,
      idle,
      readOnly,
      rewindable,
      delegated,
      changes,
      jobs,
      focused,
      jumpRef,
      jumpToEnd: () => jumpRef.current?.(),
    }),
    [id, agentId, idle, readOnly, rewindable, delegated, changes, jobs, focused],
  );
  const live = useMemo(() => ({ running, output, approvals }), [running, output, approvals]);
  return (
    <ChatContext value={chat}>
      <LiveCalls value={live}>{children}</LiveCalls>
    </ChatContext>
  );
}
