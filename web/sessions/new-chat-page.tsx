import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { z } from "zod";
import { RoostError } from "../../contracts/errors.ts";
import { sessionOptions, sessionRoutes } from "../../contracts/sessions.ts";
import { useStored } from "../browser/use-stored.ts";
import { Composer } from "../composer/composer.tsx";
import { Bird } from "../design/bird.tsx";
import { FirstRun } from "../models/first-run.tsx";
import { ModelAdvice } from "../models/model-picker.tsx";
import { api } from "../server/api.ts";
import { Page } from "../shell/page.tsx";
import "./chat.css";

const chosenOptions = sessionOptions.pick({ model: true, working_folder: true });
const noOptions = { model: null, working_folder: null };

export function NewChatPage(): ReactNode {
  const [, navigate] = useLocation();
  const [options, setOptions] = useStored("new-chat.options", chosenOptions, noOptions);
  // An idempotency key holds within one chat, so a first message that is sent again must go to the same one.
  const [attempt, setAttempt] = useStored(
    "new-chat.attempt",
    z.object({ id: z.string(), key: z.string() }).nullable(),
    null,
  );

  async function openChat(key: string): Promise<string> {
    try {
      if (attempt?.key === key) {
        return (await api.call(sessionRoutes.change, { params: { id: attempt.id }, body: options })).id;
      }
    } catch (error) {
      if (!(error instanceof RoostError && error.code === "not_found")) throw error;
    }
    return (await api.call(sessionRoutes.create, { body: options })).id;
  }

  async function send(text: string, key: string): Promise<void> {
    const id = await openChat(key);
    setAttempt({ id, key });
    await api.call(sessionRoutes.submit, { params: { id }, body: { text }, headers: { "idempotency-key": key } });
    setAttempt(null);
    setOptions(noOptions);
    navigate(`/chats/${id}`);
  }

  return (
    <Page title="New chat" hideTitle>
      <div className="page-scroll">
        <div className="column new-chat">
          <div className="greeting">
            <Bird size={46} />
            <h2 className="display">{greeting(new Date().getHours())}</h2>
          </div>
          <Composer
            chat="new"
            placeholder="What is on your mind?"
            options={options}
            onChange={async (change) => setOptions({ ...options, ...change })}
            onSend={send}
            onDraft={(draft) => api.call(sessionRoutes.prepareNew, { body: { ...options, draft } })}
          >
            <ModelAdvice chosen={options.model} brief={false} />
          </Composer>
          <FirstRun />
        </div>
      </div>
    </Page>
  );
}

function greeting(hour: number): string {
  if (hour < 5) return "Hello, night owl";
  if (hour < 12) return "Good morning";
  return hour < 18 ? "Good afternoon" : "Good evening";
}
