import type { ReactNode } from "react";
import useSWR from "swr";
import { actionWords, eventWords } from "../../client/rule-wording.ts";
import type { RuleFields } from "../../contracts/rules.ts";
import { sessionRoutes } from "../../contracts/sessions.ts";
import type { TriggerFields } from "../../contracts/triggers.ts";
import { NameField, SelectField, TextArea, TextField } from "../design/fields.tsx";
import { api } from "../server/api.ts";
import { titleOf } from "../sessions/session-label.tsx";
import type { Edit } from "../shell/edit-form.tsx";
import { Section } from "../shell/settings-page.tsx";
import { ReportFields } from "../triggers/brief-fields.tsx";
import { WorkFields } from "../triggers/work-fields.tsx";
import { Conditions } from "./conditions.tsx";

export type Fields = TriggerFields & RuleFields;
type Props = { fields: Fields; edit: Edit<Fields> };

function ChatField({ fields: { on, chat_id }, edit }: Props): ReactNode {
  const { data: chats = [] } = useSWR(
    ["sessions", "recent"],
    async () => (await api.call(sessionRoutes.list, { query: { limit: 100 } })).data,
  );
  const choices = {
    "": on === "webhook" ? "Choose one" : "The one in which it happened",
    ...(chat_id && { [chat_id]: "The one chosen before" }),
    ...Object.fromEntries(chats.map((chat) => [chat.id, titleOf(chat)])),
  };
  return (
    <SelectField
      label="Chat"
      hint="The message starts a turn there, with all that the chat may do."
      required={on === "webhook"}
      choices={choices}
      value={chat_id ?? ""}
      onChange={({ target }) => edit({ chat_id: target.value || null })}
    />
  );
}

function When({ fields: { on, action, where, quiet_seconds, question }, edit }: Props): ReactNode {
  const choose = (to: Fields["on"]): void => edit({ on: to, ...(action === "cancel" && { action: "notify" }) });
  return (
    <Section title="When" intro="A condition tests a fact that Roost recorded, or the body of a signed webhook.">
      <div className="card">
        <div className="stack">
          <SelectField
            label="Event"
            choices={eventWords}
            value={on}
            onChange={({ target }) => choose(target.value as Fields["on"])}
          />
          {on === "run.stalled" && (
            <TextField
              label="Seconds without progress"
              type="number"
              min={1}
              required
              value={quiet_seconds || ""}
              onChange={({ target }) => edit({ quiet_seconds: Number(target.value) })}
            />
          )}
          <Conditions on={on} where={where} onChange={(where) => edit({ where })} />
          <TextField
            label="Also ask a model"
            hint="Optional. It is asked once the conditions hold, and can only hold the action back."
            placeholder="Is this about billing?"
            maxLength={1000}
            value={question ?? ""}
            onChange={({ target }) => edit({ question: target.value.trim() ? target.value : null })}
          />
        </div>
      </div>
    </Section>
  );
}

export function RuleForm({ fields, edit }: Props): ReactNode {
  const { on, action } = fields;
  const { cancel: _cancel, ...forAnyEvent } = actionWords;
  const notifies = action === "notify";
  return (
    <>
      <div className="card">
        <NameField name={fields.name} maxLength={120} edit={edit} />
      </div>
      <When fields={fields} edit={edit} />
      <Section title="Then">
        <div className="card">
          <div className="stack">
            <SelectField
              label="Action"
              choices={on === "run.stalled" ? actionWords : forAnyEvent}
              value={action}
              onChange={({ target }) => edit({ action: target.value as Fields["action"] })}
            />
            {action === "message" && <ChatField fields={fields} edit={edit} />}
            {action !== "cancel" && (
              <TextArea
                label={notifies ? "Text" : "Instructions"}
                hint={
                  notifies
                    ? "Optional. A fact in double braces is filled in, such as {{title}}."
                    : "The event follows them, quoted as data."
                }
                required={!notifies}
                value={fields.instructions}
                onChange={({ target }) => edit({ instructions: target.value })}
              />
            )}
            {(notifies || action === "run") && (
              <ReportFields report={fields} edit={edit} label={notifies ? "It reaches the inbox as" : undefined} />
            )}
          </div>
        </div>
      </Section>
      {action === "run" && <WorkFields work={fields} edit={edit} />}
    </>
  );
}
