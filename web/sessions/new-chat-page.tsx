import { type ReactNode, use, useEffect, useEffectEvent, useState } from "react";
import { useLocation } from "wouter";
import { sessionRoutes } from "../../contracts/sessions.ts";
import { AgentPicker } from "../agents/agent-picker.tsx";
import { Composer } from "../composer/composer.tsx";
import { unstarted } from "../composer/unsent.ts";
import { changeDraft, draftOf, releaseDraft } from "../composer/use-draft.ts";
import { Bird } from "../design/bird.tsx";
import { GuideCard } from "../guide/guide-card.tsx";
import { MemoryPicker } from "../memory/memory-picker.tsx";
import { FirstRun } from "../models/first-run.tsx";
import { ProjectPicker } from "../projects/project-picker.tsx";
import { Bubbles } from "../queue/bubbles.tsx";
import { useOutbox } from "../queue/outbox.ts";
import { api } from "../server/api.ts";
import { Page, PaneFrame } from "../shell/page.tsx";
import { useTheme } from "../themes/themed.tsx";
import { moveVoice } from "../voice/state.ts";
import { useNewChat } from "./new-chat.ts";
import "./chat.css";

export function NewChatPage(): ReactNode {
  const [options, setOptions] = useNewChat();
  const { agent_id, model, working_folder, project_id } = options;
  useTheme({ agent: agent_id });
  const outgoing = useOutbox().filter(({ chat }) => chat === unstarted);
  const follow = useFollowStart(outgoing[0]?.key, () => setOptions({}));
  const chooseAgent = (id: string): void => setOptions({ ...options, agent_id: id });

  return (
    <Page title="New chat" hideTitle>
      <div className="page-scroll">
        <div className="column new-chat">
          <div className="greeting">
            <Bird size={46} />
            <h2 className="display">{greeting(new Date().getHours())}</h2>
          </div>
          <Bubbles chat={unstarted} queued={[]} outgoing={outgoing} opening={options} onResent={follow} />
          <Composer
            chat={unstarted}
            placeholder="What is on your mind?"
            options={options}
            onChange={async (change) => setOptions({ ...options, ...change })}
            onAgent={chooseAgent}
            onSent={follow}
            onDraft={(draft) =>
              api.call(sessionRoutes.prepareNew, { body: { agent_id, model, working_folder, project_id, draft } })
            }
          >
            <div className="composer-extras">
              <AgentPicker chosen={agent_id} onChoose={chooseAgent} />
              <ProjectPicker
                chosen={options.project_id}
                onChoose={(id) => setOptions({ ...options, project_id: id })}
              />
              <MemoryPicker
                agent={agent_id}
                on={options.memory}
                onChoose={(memory) => setOptions({ ...options, memory })}
              />
            </div>
          </Composer>
          {!options.backend && <FirstRun />}
          <GuideCard />
        </div>
      </div>
    </Page>
  );
}

/** Opens the chat once the outbox has started it, with whatever has been typed since. Another tab's is not followed. */
function useFollowStart(waiting: string | undefined, onStarted: () => void): (key: string) => void {
  const [, navigate] = useLocation();
  const { focused } = use(PaneFrame);
  const [key, setKey] = useState(waiting);
  const outbox = useOutbox();
  const followed = outbox.find((message) => message.key === key);
  // If it was discarded, the one behind it starts the chat.
  if (key && !followed) setKey(waiting);

  const open = useEffectEvent((chat: string) => {
    onStarted();
    if (!focused) return;
    changeDraft(chat, draftOf(unstarted));
    releaseDraft(unstarted);
    moveVoice(unstarted, chat);
    navigate(`/chats/${chat}`);
  });
  const chat = followed?.chat;
  useEffect(() => {
    if (chat && chat !== unstarted) open(chat);
  }, [chat]);
  return setKey;
}

function greeting(hour: number): string {
  if (hour < 5) return "Hello, night owl";
  if (hour < 12) return "Good morning";
  return hour < 18 ? "Good afternoon" : "Good evening";
}
