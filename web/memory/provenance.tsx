import type { ReactNode } from "react";
import { Link } from "wouter";
import { audienceName, conversationName, speakerOf } from "../../client/memory-wording.ts";
import { ownerAudience } from "../../contracts/audience.ts";
import type { MemoryEntry, MemorySource } from "../../contracts/memory.ts";
import { plural } from "../../contracts/plural.ts";
import { useAgents } from "../agents/queries.ts";
import { useProjects } from "../projects/queries.ts";
import { useSessions } from "../server/queries.ts";
import { useEntry } from "./queries.ts";
import { sourceAddress } from "./source-address.ts";

const dayOf = (time: string): string => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

/** Who said an entry, where and when, and what has replaced it. */
export function Provenance({ entry, showAgent }: { entry: MemoryEntry; showAgent: boolean }): ReactNode {
  const { kind, at, until, written, audience, superseded_by, sources } = entry;
  const agent = useAgents().data?.find(({ id }) => id === entry.agent_id);
  const project = useProjects().data?.find(({ id }) => id === entry.project_id);
  const [first, ...later] = sources;
  const speaker = speakerOf(entry);
  const said = speaker ? `Said by ${speaker}` : kind === "episode" ? "Summary of" : "Said";
  const details = [
    kind !== "fact" ? dayOf(at) : until ? `Held from ${dayOf(at)} to ${dayOf(until)}` : `Since ${dayOf(at)}`,
    first && written && "Corrected by you",
    audience !== ownerAudience && `Only for ${audienceName(audience)}`,
    showAgent && agent && `Agent: ${agent.name}`,
    project && `Shared in ${project.name}`,
  ];
  return (
    <>
      {first?.quote && first.quote !== entry.text && <Quote text={first.quote} />}
      <small>
        {first ? (
          <>
            {said} {kind !== "episode" && "in "}
            <SourceLink source={first} />
          </>
        ) : written ? (
          "Written by you"
        ) : (
          said
        )}
        {details.map((detail) => detail && ` · ${detail}`)}
      </small>
      {superseded_by && <Successor key={superseded_by} id={superseded_by} />}
      {later[0] && (
        <details className="disclosure">
          <summary>Said {plural(later.length, "more time")}</summary>
          {later.map((source) => (
            <div key={`${source.conversation_id} ${source.message_id}`} className="memory-body">
              {source.quote && <Quote text={source.quote} />}
              <small>
                In <SourceLink source={source} /> · {dayOf(source.at)}
              </small>
            </div>
          ))}
        </details>
      )}
    </>
  );
}

function Quote({ text }: { text: string }): ReactNode {
  return (
    <blockquote className="memory-quote" dir="auto">
      {text}
    </blockquote>
  );
}

function SourceLink({ source }: { source: MemorySource }): ReactNode {
  const title = useSessions(0).data?.find(({ id }) => id === source.session_id)?.title;
  const href = sourceAddress(source);
  const name = <bdi>{title ?? conversationName(source)}</bdi>;
  return href ? <Link href={href}>{name}</Link> : name;
}

function Successor({ id }: { id: string }): ReactNode {
  const { data, error } = useEntry(id);
  return <small>Replaced by {data && !error ? <q dir="auto">{data.text}</q> : "a newer fact"}</small>;
}
