import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { type SessionSummary, sessionRoutes } from "../../contracts/sessions.ts";
import { discardDraft } from "../composer/use-draft.ts";
import { Button, IconButton } from "../design/button.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { Menu, MenuItem } from "../design/menu.tsx";
import { api } from "../server/api.ts";
import { sessionPageSize, useSessions } from "../server/queries.ts";
import { NavLink } from "../shell/nav-link.tsx";
import { groupByDay } from "./day-groups.ts";
import "./session-list.css";

const stateLabels = { running: "Running", waiting: "Needs you" };

export function SessionList({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const [page, setPage] = useState(0);
  const sessions = useSessions(page).data ?? [];
  return (
    <nav className="session-list" aria-label="Chats">
      {page > 0 && (
        <Button variant="quiet" onClick={() => setPage(page - 1)}>
          Newer chats
        </Button>
      )}
      {sessions.length === 0 && <p className="group-label">Your chats will gather here.</p>}
      {groupByDay(sessions, new Date()).map(([day, group]) => (
        <section key={day}>
          <h2 className="group-label">{day}</h2>
          <ul>
            {group.map((session) => (
              <SessionRow key={session.id} session={session} onNavigate={onNavigate} />
            ))}
          </ul>
        </section>
      ))}
      {sessions.length === sessionPageSize && (
        <Button variant="quiet" onClick={() => setPage(page + 1)}>
          Older chats
        </Button>
      )}
    </nav>
  );
}

function SessionRow({ session, onNavigate }: { session: SessionSummary; onNavigate?: () => void }): ReactNode {
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const [location, navigate] = useLocation();
  const { id, state } = session;
  const title = session.title ?? "Untitled chat";
  const href = `/chats/${id}`;

  async function remove(): Promise<void> {
    await api.call(sessionRoutes.remove, { params: { id } });
    discardDraft(id);
    if (location === href) navigate("/", { replace: true });
  }

  return (
    <li className="session-row">
      <NavLink href={href} onClick={onNavigate}>
        <span className="truncate">{title}</span>
        {state !== "idle" && (
          <span className="session-mark" data-state={state} role="img" aria-label={stateLabels[state]} />
        )}
      </NavLink>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Options for ${title}`} />}>
        <MenuItem icon={Pencil} onSelect={() => setDialog("rename")}>
          Rename
        </MenuItem>
        <MenuItem icon={Trash2} onSelect={() => setDialog("delete")}>
          Delete
        </MenuItem>
      </Menu>
      {dialog === "rename" && (
        <FormDialog
          title="Rename chat"
          description="The name is only for you. The model does not see it."
          field={{ label: "Name", value: title, required: true, maxLength: 200 }}
          confirm="Rename"
          onSubmit={(name) => api.call(sessionRoutes.change, { params: { id }, body: { title: name } })}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === "delete" && (
        <FormDialog
          title="Delete this chat?"
          description={`“${title}” will be erased. This cannot be undone.`}
          confirm="Delete"
          destructive
          onSubmit={remove}
          onClose={() => setDialog(undefined)}
        />
      )}
    </li>
  );
}
