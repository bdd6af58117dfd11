import { SquareTerminal } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { useCommands } from "../commands/registry.ts";
import { IconButton } from "../design/button.tsx";
import { showPanel, usePanel } from "../panel/state.ts";
import { useChat } from "../sessions/chat-scope.tsx";
import { anyTab, toggleShortcut, useShownTerminal } from "./state.ts";

const TerminalPanel = lazy(() => import("./panel.tsx"));

/** There is room for one panel, and that of changes and documents goes first. */
function useIsOpen(chat: string): boolean {
  const [shown] = useShownTerminal(chat);
  return usePanel(chat) === undefined && shown !== null;
}

/** Its code is fetched when it is first opened. */
export function Terminals(): ReactNode {
  return <Suspense>{useIsOpen(useChat().id) && <TerminalPanel />}</Suspense>;
}

export function TerminalsButton(): ReactNode {
  const { id, focused } = useChat();
  const [shown, show] = useShownTerminal(id);
  const open = useIsOpen(id);
  const [label, icon] = ["Terminals", SquareTerminal];

  function run(): void {
    showPanel(id, undefined);
    show(open ? null : (shown ?? anyTab));
  }

  const command = { id: "terminals.toggle", group: "This chat", keywords: "shell console", shortcut: toggleShortcut };
  useCommands(focused ? [{ ...command, label, icon, run }] : []);
  return <IconButton icon={icon} label={label} aria-expanded={open} onClick={run} />;
}
