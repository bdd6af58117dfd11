import { Bot, Box, EyeOff, FolderKanban, GitBranch, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { defaultAgentId } from "../../contracts/agents.ts";
import type { SessionView } from "../../contracts/sessions.ts";
import { useAgents, useSandboxed } from "../agents/queries.ts";
import { PanelButton } from "../panel/panel.tsx";
import { useProjects } from "../projects/queries.ts";
import { TerminalsButton } from "../terminals/terminals.tsx";
import { ChatMenu } from "./chat-menu.tsx";
import { useChat } from "./chat-scope.tsx";
import "../memory/memory.css";

/** Where a chat belongs, and its menu. */
export function ChatHeader({ view }: { view: SessionView }): ReactNode {
  const { focused } = useChat();
  const agent = useAgents().data?.find(({ id }) => id === view.agent_id && id !== defaultAgentId);
  const sandboxed = useSandboxed(view.agent_id);
  const project = useProjects().data?.find(({ id }) => id === view.project_id);
  return (
    <>
      {!view.memory && (
        <span className="badge memory-off" title="This chat recalls nothing, and nothing of it is remembered">
          <EyeOff /> Memory off
        </span>
      )}
      {view.forked_from && (
        <Place icon={GitBranch} href={`/chats/${view.forked_from.session_id}`} name="Original chat" />
      )}
      {project && <Place icon={FolderKanban} href={`/projects/${project.id}`} name={project.name} />}
      {agent && <Place icon={Bot} href={`/agents/${agent.id}`} name={agent.name} />}
      {sandboxed && <Place icon={Box} href={`/sandbox/${view.agent_id}`} name="Sandbox" />}
      <TerminalsButton key={view.id} />
      <PanelButton />
      {!view.parent_id && <ChatMenu session={view} label="Chat options" inPalette={focused} />}
    </>
  );
}

function Place({ icon: Icon, href, name }: { icon: LucideIcon; href: string; name: string }): ReactNode {
  return (
    <Link className="button" data-variant="quiet" href={href} aria-label={name} title={name}>
      <Icon />
      <span className="truncate">{name}</span>
    </Link>
  );
}
