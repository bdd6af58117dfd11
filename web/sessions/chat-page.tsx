import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { type SessionView, sessionRoutes } from "../../contracts/sessions.ts";
import { Composer } from "../composer/composer.tsx";
import { IconButton } from "../design/button.tsx";
import { FirstRun } from "../models/first-run.tsx";
import { ModelAdvice } from "../models/model-picker.tsx";
import { api } from "../server/api.ts";
import { MissingPage, Page } from "../shell/page.tsx";
import { Transcript } from "./transcript.tsx";
import { useFollow } from "./use-follow.ts";
import { useSession } from "./use-session.ts";
import "./chat.css";

export function ChatPage({ id }: { id: string }): ReactNode {
  const { view, error } = useSession(id);
  if (error) return <MissingPage heading="This chat cannot be opened" reason={error.message} />;
  if (!view) return <Page title="Loading" hideTitle />;
  return (
    <Page title={view.title ?? "Untitled chat"}>
      <Chat view={view} />
    </Page>
  );
}

function Chat({ view }: { view: SessionView }): ReactNode {
  const { scroller, following, jumpToEnd } = useFollow();
  const params = { id: view.id };

  async function send(text: string, key: string): Promise<void> {
    await api.call(sessionRoutes.submit, { params, body: { text }, headers: { "idempotency-key": key } });
    jumpToEnd();
  }

  return (
    <>
      <section className="page-scroll chat-scroll" ref={scroller} aria-label="Conversation">
        <div className="column transcript">
          <Transcript view={view} />
          <FirstRun />
        </div>
      </section>
      <div className="column chat-footer">
        {!following && <IconButton icon={ArrowDown} label="Jump to latest" variant="outline" onClick={jumpToEnd} />}
        <Composer
          chat={view.id}
          placeholder={view.state === "idle" ? "Reply…" : "Add a message to the queue…"}
          options={view}
          onChange={(body) => api.call(sessionRoutes.change, { params, body })}
          onSend={send}
          onDraft={(draft) => api.call(sessionRoutes.prepare, { params, body: { draft } })}
          onStop={view.state === "idle" ? undefined : () => api.call(sessionRoutes.cancel, { params })}
        >
          <ModelAdvice chosen={view.model} brief />
        </Composer>
      </div>
    </>
  );
}
