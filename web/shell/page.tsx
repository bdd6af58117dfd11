import { PanelLeft } from "lucide-react";
import { createContext, type ReactNode, use, useEffect } from "react";
import { Link } from "wouter";
import { IconButton } from "../design/button.tsx";
import { EmptyState } from "../design/empty-state.tsx";

/** Present while the sidebar is out of sight. */
export const OpenSidebar = createContext<(() => void) | undefined>(undefined);

interface PageProps {
  title: string;
  /** For a page that has a large heading of its own. */
  hideTitle?: boolean;
  children?: ReactNode;
}

export function Page({ title, hideTitle, children }: PageProps): ReactNode {
  const openSidebar = use(OpenSidebar);
  useEffect(() => {
    document.title = `${title} · Roost`;
  }, [title]);

  return (
    <main className="page">
      <header className="page-header">
        {openSidebar && <IconButton icon={PanelLeft} label="Open sidebar" onClick={openSidebar} />}
        <h1 className={hideTitle ? "visually-hidden" : "truncate"}>{title}</h1>
      </header>
      {children}
    </main>
  );
}

export function MissingPage({ heading, reason }: { heading: string; reason: string }): ReactNode {
  return (
    <Page title="Not found" hideTitle>
      <EmptyState heading={heading}>
        <p className="muted">{reason}</p>
        <Link href="/" className="button" data-variant="outline">
          Start a new chat
        </Link>
      </EmptyState>
    </Page>
  );
}
