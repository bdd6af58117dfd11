import { lazy, type ReactNode, Suspense } from "react";
import { Link } from "wouter";
import type { AskingChat } from "../../client/run-wording.ts";
import type { Approval } from "../../contracts/approvals.ts";
import { reveal } from "../../contracts/reveal.ts";
import { secretAskedBy } from "../../contracts/sandbox-secrets.ts";
import { Diff, Verbatim } from "../files/diff.tsx";
import { commandOf, describeCall } from "../tools/wording.ts";
import { ApprovalAnswers } from "./approval-answers.tsx";
import "./approvals.css";

const SecretPrompt = lazy(() => import("../sandbox/secret-prompt.tsx"));

/** Needs nothing of the chat around it, so it can be shown and answered anywhere. */
export function ApprovalCard({ approval, chat }: { approval: Approval; chat: AskingChat }): ReactNode {
  const secret = secretAskedBy(approval);
  if (secret) {
    return (
      <Suspense>
        <SecretPrompt approval={approval} {...secret} />
      </Suspense>
    );
  }
  const { tool, preview, needs } = approval;
  // A connector's tool, NAME__TOOL, shows what it would send, and so does a coding agent's.
  const Preview = tool.includes("__") || /^coder_(?!edit)/.test(tool) ? Verbatim : Diff;
  const {
    icon: Icon,
    verbs: [verb],
    subject,
    given,
  } = describeCall(tool, approval.arguments);
  const { command, ...settings } = given;
  const isCommand = commandOf(tool, given) !== undefined;
  const rest = Object.entries(isCommand ? settings : preview === null ? given : {}).filter(
    // An element's number means nothing to the owner, and the question below names it.
    ([name, value]) => value !== null && !(name === "element" && tool.startsWith("computer_")),
  );
  return (
    <section className="panel approval" data-asks aria-label="Approval">
      <div className="row">
        <Icon />
        <strong className="truncate">
          {isCommand ? "Run this command" : [verb, subject].filter(Boolean).join(" ")}?
        </strong>
        <small className="approval-tool">
          {approval.session_id !== chat.id && (
            <>
              <Link href={`/chats/${approval.session_id}`}>A subagent asks</Link> ·{" "}
            </>
          )}
          {tool}
        </small>
      </div>
      {isCommand && <pre dir="ltr">{reveal(String(command))}</pre>}
      {preview !== null && <Preview text={preview} />}
      {rest.length > 0 && (
        <pre dir="ltr">
          {reveal(
            rest
              .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
              .join("\n"),
          )}
        </pre>
      )}
      <ul className="plain-list" aria-label="Why it asks">
        {needs.map(({ subject: part, reason }) => (
          <li key={part}>
            {isCommand && part === String(command).trim() ? "Why it asks:" : <code dir="ltr">{reveal(part)}</code>}{" "}
            <span className="muted">{reveal(reason)}</span>
          </li>
        ))}
      </ul>
      <ApprovalAnswers approval={approval} chat={chat} />
    </section>
  );
}
