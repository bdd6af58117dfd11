import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { plural } from "../../contracts/plural.ts";
import { Failure } from "../design/callout.tsx";
import { TextField } from "../design/fields.tsx";
import { SettingsPage } from "../shell/settings-page.tsx";
import { splitPassage, useChatSearch } from "./use-chat-search.ts";
import "./search.css";

const most = 100;

export default function SearchPage(): ReactNode {
  const [params, setParams] = useSearchParams();
  const words = params.get("q") ?? "";
  const { data: hits, error, isLoading } = useChatSearch(words, most);
  const chats = [...Map.groupBy(hits ?? [], ({ chat }) => chat)];
  return (
    <SettingsPage title="Search chats" intro="Titles, and all that you and your agents have said.">
      <TextField
        label="Words"
        type="search"
        autoFocus
        maxLength={200}
        value={words}
        onChange={({ target }) => setParams({ q: target.value }, { replace: true })}
      />
      <Failure error={error} />
      <p className="muted" role="status">
        {words.trim() &&
          !isLoading &&
          (chats[0] ? `Found in ${plural(chats.length, "chat")}, best first.` : "No chat has these words. Try others.")}
      </p>
      {chats.map(([chat, found]) => (
        <section key={chat} className="card search-hits" aria-label={found[0]?.title}>
          <Link className="card-link" href={`/chats/${chat}`}>
            <strong className="truncate">{found[0]?.title}</strong>
          </Link>
          {found.map(
            ({ href, passage }) =>
              passage && (
                <Link key={href} className="card-link" href={href}>
                  <span className="grow" dir="auto">
                    {splitPassage(passage, words, 80).map((piece, at) =>
                      at % 2 ? <mark key={at}>{piece}</mark> : piece,
                    )}
                  </span>
                </Link>
              ),
          )}
        </section>
      ))}
    </SettingsPage>
  );
}
