import {
  ArchiveRestore,
  ArrowUpRight,
  Eraser,
  Hand,
  type LucideIcon,
  Sparkles,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { type ActivityKind, type ActivityRow, formatCost, hasContent } from "../../contracts/activity.ts";
import { Content } from "./content.tsx";

const kinds: Record<ActivityKind, { icon: LucideIcon; label: string }> = {
  model: { icon: Sparkles, label: "Model call" },
  tool: { icon: Wrench, label: "Tool run" },
  approval: { icon: Hand, label: "Approval" },
  request: { icon: ArrowUpRight, label: "Request" },
  erasure: { icon: Eraser, label: "Erasure" },
  restore: { icon: ArchiveRestore, label: "Restore" },
  terminal: { icon: SquareTerminal, label: "Terminal" },
};

const outcomes: Record<ActivityRow["outcome"], string> = {
  succeeded: "Succeeded",
  failed: "Failed",
  cancelled: "Cancelled",
  interrupted: "Interrupted",
  refused: "Not run",
  sent: "Sent",
  asked: "Asked",
  allowed: "Allowed",
  always: "Always allowed",
  denied: "Denied",
};

const erasures: Record<string, string> = {
  chat: "A chat was deleted",
  content: "What was sent and received was cleared",
  memory: "What a chat sent and received went with a memory",
  rows: "Rows were cleared",
};

function shortTime(at: string): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}

function tokensOf({ input_tokens, output_tokens }: ActivityRow): string | undefined {
  return input_tokens === null
    ? undefined
    : `${input_tokens.toLocaleString()} in, ${output_tokens?.toLocaleString()} out`;
}

export function Row({ row }: { row: ActivityRow }): ReactNode {
  const [open, setOpen] = useState(false);
  // A row that was tampered with may hold anything, and must still show.
  const { icon: Icon, label } = kinds[row.kind] ?? kinds.request;
  const usual = row.outcome === "succeeded" || row.outcome === "sent";
  const about = [label, row.detail ?? row.purpose, tokensOf(row)].filter(Boolean).join(" · ");
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <Icon />
          <div className="grow">
            <div className="activity-name">
              <strong className="truncate">{row.kind === "erasure" ? erasures[row.name] : row.name}</strong>
              {!usual && (
                <span className="badge" data-outcome={row.outcome}>
                  {outcomes[row.outcome]}
                </span>
              )}
            </div>
            <small className="truncate">
              <span data-locality={row.locality}>{row.locality === "cloud" ? "Cloud" : "Local"}</span> · {about}
            </small>
          </div>
          <small className="activity-when">
            <time dateTime={row.at}>{shortTime(row.at)}</time>
            {!!row.cost_usd && <span>{formatCost(row.cost_usd)}</span>}
          </small>
        </summary>
        {open && <Facts row={row} />}
      </details>
    </li>
  );
}

function Facts({ row }: { row: ActivityRow }): ReactNode {
  const { session_id, agent_id, cached_tokens, cost_usd, duration_ms } = row;
  const cached = cached_tokens ? ` (${cached_tokens.toLocaleString()} cached)` : "";
  const erased = (row.kind === "erasure" && row.name === "chat") || (row.detail_digest !== null && row.detail === null);
  const facts: Record<string, ReactNode> = {
    Name: row.kind !== "erasure" && row.name,
    When: new Date(row.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }),
    Where: row.locality === "local" ? "On this machine" : "In the cloud",
    Outcome: [outcomes[row.outcome], row.error].filter(Boolean).join(": "),
    Took: duration_ms !== null && `${(duration_ms / 1000).toLocaleString()} s`,
    Purpose: row.purpose,
    Caller: row.caller,
    Tokens: row.input_tokens !== null && tokensOf(row) + cached,
    Cost: cost_usd === null ? row.kind === "model" && "Unknown" : formatCost(cost_usd),
    Detail: erased ? "Erased with its chat" : row.detail && <pre>{row.detail}</pre>,
    [`Row ${row.seq}`]: <pre className="muted">{row.hash}</pre>,
  };
  const only = (filter: Record<string, string>): string => `/activity?${new URLSearchParams(filter)}`;
  return (
    <div className="activity-facts stack">
      <dl>
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
      {hasContent(row) && <Content seq={row.seq} />}
      {(session_id || agent_id) && (
        <div className="row">
          {session_id && !erased && <Link href={`/chats/${encodeURIComponent(session_id)}`}>Open the chat</Link>}
          {session_id && <Link href={only({ session_id })}>Only this chat</Link>}
          {agent_id && <Link href={only({ agent_id })}>Only this agent</Link>}
        </div>
      )}
    </div>
  );
}
