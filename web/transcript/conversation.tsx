import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useState } from "react";
import { useSearchParams } from "wouter";
import type { SessionView } from "../../contracts/sessions.ts";
import { Button, IconButton } from "../design/button.tsx";
import { Callout } from "../design/callout.tsx";
import { FirstRun } from "../models/first-run.tsx";
import { useChat } from "../sessions/chat-scope.tsx";
import type { LoadEarlier } from "../sessions/use-session.ts";
import { More } from "./more.tsx";
import { Rail } from "./rail.tsx";
import { Transcript } from "./transcript.tsx";
import { useFollow } from "./use-follow.ts";
import { useShown } from "./use-shown.ts";
import "./transcript.css";

/** The scrolling part of a chat, and the ways to move about in it. */
export function Conversation({ view, loadEarlier }: { view: SessionView; loadEarlier: LoadEarlier }): ReactNode {
  const { focused, jumpRef } = useChat();
  const shown = useShown(view.messages);
  const follow = useFollow(!shown.later);
  const [target, setTarget] = useState<string>();
  const [problem, setProblem] = useState<string>();

  function jumpToEnd(): void {
    shown.showEnd();
    follow.toEnd();
  }
  useImperativeHandle(jumpRef, () => jumpToEnd);

  function goTo(id: string): void {
    setProblem(undefined);
    loadEarlier(id).then(
      () => setTarget(id),
      (error: Error) => setProblem(error.message),
    );
  }
  useLayoutEffect(() => {
    if (target === undefined) return;
    const row = shown.rowOf(target);
    if (row !== undefined && !follow.toRow(row)) return shown.showAround(target);
    if (!view.messages.some(({ id }) => id === target)) setProblem("That message is no longer in this chat.");
    setTarget(undefined);
  });

  const [query, setQuery] = useSearchParams();
  const linked = focused ? query.get("message") : null;
  const openAt = useEffectEvent((id: string) => {
    goTo(id);
    // So that the same link works again.
    setQuery((rest) => new URLSearchParams([...rest].filter(([name]) => name !== "message")), { replace: true });
  });
  useEffect(() => void (linked && openAt(linked)), [linked]);

  return (
    <div className="conversation">
      <section
        className="page-scroll chat-scroll"
        ref={follow.scroller}
        aria-label="Conversation"
        data-following={follow.following}
      >
        <div className="column transcript">
          {(shown.first > 0 || view.earlier) && (
            <More
              label="Earlier messages"
              progress={`${shown.first} ${shown.entries[0]?.message.id}`}
              onNear={() => (shown.first > 0 ? follow.keepPlace(shown.showEarlier) : loadEarlier())}
            />
          )}
          <Transcript view={view} shown={shown} />
          {shown.later ? (
            <More label="Later messages" progress={shown.end} onNear={shown.showLater} />
          ) : (
            !view.backend && <FirstRun />
          )}
        </div>
      </section>
      <Rail
        messages={view.messages}
        earlier={view.earlier}
        scroller={follow.scroller}
        following={follow.following}
        onChoose={goTo}
        onEnd={jumpToEnd}
      />
      <div className="conversation-float">
        {problem && (
          <Callout tone="error" text={problem}>
            <Button onClick={() => setProblem(undefined)}>Dismiss</Button>
          </Callout>
        )}
        {!follow.following && (
          <IconButton icon={ArrowDown} label="Jump to latest" variant="outline" onClick={jumpToEnd} />
        )}
      </div>
    </div>
  );
}
