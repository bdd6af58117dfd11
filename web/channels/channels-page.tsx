import { ChevronRight, MessagesSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { linkWords } from "../../client/channel-wording.ts";
import type { Channel } from "../../contracts/channels.ts";
import { plural } from "../../contracts/plural.ts";
import { settingsRoutes } from "../../contracts/settings.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { Toggle } from "../design/fields.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { useSettings } from "../server/queries.ts";
import { useAction } from "../server/use-action.ts";
import { SettingsPage } from "../shell/settings-page.tsx";
import { AddDialog } from "./add-dialog.tsx";
import { Destinations } from "./destinations.tsx";
import { Outbox } from "./outbox.tsx";
import { useChannels } from "./queries.ts";
import "./channels.css";

function whoIsHeard({ allow_senders: { length }, allow_rooms }: Channel): string {
  const rooms = allow_rooms.filter(({ id }) => !id.startsWith("@")).length;
  if (!length) return "Nobody is allowed yet";
  return plural(length, "sender") + (rooms ? `, ${plural(rooms, "room")}` : "");
}

function WritingSwitch(): ReactNode {
  const action = useAction();
  const writing = useSettings().data?.channels.writing;
  return (
    <div className="card">
      <Toggle
        label="Let Roost write to channels"
        hint="Off, nothing at all is sent. Messages wait in the outbox, and go when you turn this on again."
        checked={writing ?? true}
        disabled={action.pending || writing === undefined}
        onChange={({ target: { checked } }) =>
          action.run(() => api.call(settingsRoutes.change, { body: { channels: { writing: checked } } }))
        }
      />
      <Failure error={action.error} />
    </div>
  );
}

export default function ChannelsPage(): ReactNode {
  const query = useChannels();
  const [adding, setAdding] = useState(false);
  const channels = query.data ?? [];
  return (
    <SettingsPage
      title="Channels"
      intro="Reach your agents from Telegram, Slack, Discord or a program of your own. Only those whom you allow are heard."
      action={
        <Button variant="primary" onClick={() => setAdding(true)}>
          Add a channel
        </Button>
      }
    >
      <QueryState
        query={query}
        empty="No channels yet. Add one to text an agent, and approve its work, from your phone."
      />
      <nav className="card" aria-label="Channels">
        {channels.map((channel) => (
          <Link key={channel.id} className="card-link" href={`/channels/${channel.id}`}>
            <MessagesSquare />
            <span className="grow">
              <strong dir="auto">{channel.name}</strong>
              <small className="truncate">{channel.error ?? whoIsHeard(channel)}</small>
            </span>
            <span className="badge channel-state" data-state={channel.state}>
              {linkWords[channel.state]}
            </span>
            <ChevronRight />
          </Link>
        ))}
      </nav>
      {channels[0] && (
        <>
          <WritingSwitch />
          <Destinations channels={channels} />
          <Outbox channels={channels} />
        </>
      )}
      {adding && <AddDialog onClose={() => setAdding(false)} />}
    </SettingsPage>
  );
}
