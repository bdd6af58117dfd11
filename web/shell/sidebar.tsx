import { PanelLeft, SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { Bird } from "../design/bird.tsx";
import { IconButton } from "../design/button.tsx";
import { SessionList } from "../sessions/session-list.tsx";
import { NavLink } from "./nav-link.tsx";
import { pages } from "./pages.ts";
import { Preferences } from "./preferences.tsx";

export function Sidebar({ onClose, onNavigate }: { onClose(): void; onNavigate?: () => void }): ReactNode {
  return (
    <aside className="sidebar">
      <div className="sidebar-header">
        <Bird size={26} />
        <span className="grow">Roost</span>
        <IconButton icon={PanelLeft} label="Close sidebar" onClick={onClose} />
      </div>
      <nav aria-label="Pages">
        <NavLink href="/" onClick={onNavigate}>
          <SquarePen /> New chat
        </NavLink>
        {pages.map(({ path, label, icon: Icon }) => (
          <NavLink key={path} href={path} onClick={onNavigate}>
            <Icon /> {label}
          </NavLink>
        ))}
      </nav>
      <SessionList onNavigate={onNavigate} />
      <Preferences />
    </aside>
  );
}
