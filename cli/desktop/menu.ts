/** What the tray and the status bars show. A click only ever runs a `roost` command. */
import { describeMicrophone } from "../../client/desktop-wording.ts";
import type { Approval } from "../../contracts/approvals.ts";
import { type DesktopState, desktopRoutes, type MenuItem, type TrayView } from "../../contracts/desktop.ts";
import { inboxRoutes, type WaitingChat } from "../../contracts/inbox.ts";
import { plural } from "../../contracts/plural.ts";
import { secretAskedBy } from "../../contracts/sandbox-secrets.ts";
import { describeApproval } from "../chat/describe.ts";
import { connect } from "../connection.ts";
import type { Machine } from "../machine.ts";
import { oneLine } from "../output.ts";

/** Panels cut a line that is much wider, and scroll a menu that is much longer. */
const room = { columns: 60, rows: 14, chats: 8 };
const rule: MenuItem = {};

export interface Glance {
  desktop: DesktopState;
  waiting: WaitingChat[];
}

/** Undefined unless Roost answers. */
export async function glance(machine: Machine): Promise<Glance | undefined> {
  if (!machine.server()) return undefined;
  const client = connect(machine);
  const signal = AbortSignal.timeout(10_000);
  return Promise.all([
    client.call(desktopRoutes.state, { signal }),
    client.call(inboxRoutes.read, { query: { limit: 1 }, signal }),
  ]).then(
    ([desktop, { waiting }]) => ({ desktop, waiting }),
    () => undefined,
  );
}

/** Latin, Greek, Cyrillic, and the punctuation and signs of an approval's own layout. */
const narrow = /[\0-\u052f\u2010-\u2027│]/u;

/** A panel draws a tab as a wide gap, or takes what follows for a shortcut. */
function wrapped(line: string): string[] {
  const rows = [""];
  let width = 0;
  for (const character of line.replaceAll("\t", "⇥")) {
    const needed = narrow.test(character) ? 1 : 2;
    if (width + needed > room.columns) {
      rows.push("↳ ");
      width = 0;
    }
    rows[rows.length - 1] += character;
    width += needed;
  }
  return rows;
}

/** Nothing is answered here unless all that it asks for fits. */
function approvalItems(approval: Approval, open: string[]): MenuItem[] {
  const lines = describeApproval(approval).flatMap(wrapped);
  if (lines.length > room.rows || secretAskedBy(approval)) {
    return [
      { label: `${oneLine(approval.tool, 40)} needs your approval` },
      { label: "Open the chat to see all of it" },
    ];
  }
  return [
    // A line with no command would be greyed out, and these have to be read.
    ...lines.map((label) => ({ label, command: open })),
    rule,
    { label: "Allow once", command: ["approvals", "allow", approval.id] },
    { label: "Deny", command: ["approvals", "deny", approval.id] },
  ];
}

function chatItem({ session, approvals: [approval], question }: WaitingChat, answers: boolean): MenuItem {
  const need = approval ? "Approval" : question ? "Question" : "Paused";
  const label = `${need}: ${oneLine(session.title ?? "New chat", 40)}`;
  const command = ["ui", "--chat", session.id];
  if (!approval || !answers) return { label, command };
  return { label, items: [{ label: "Open the chat", command }, rule, ...approvalItems(approval, command)] };
}

/** `answers` is for a menu that shows every character as it is, and so can be trusted with an approval. */
export function viewOf(seen: Glance | undefined, { answers }: { answers: boolean }): TrayView {
  if (!seen) return { look: "stopped", summary: "Roost is not running", items: [{ label: "Roost is not running" }] };
  const { desktop, waiting } = seen;
  const microphone = describeMicrophone(desktop);
  const count = waiting[0] && `${plural(waiting.length, "chat")} waiting for you`;
  const items: (MenuItem | false | "" | undefined)[] = [
    { label: "Roost is running" },
    microphone && { label: microphone },
    desktop.problems[0] && {
      label: `${plural(desktop.problems.length, "problem")}…`,
      command: ["ui", "--page", "desktop"],
    },
    rule,
    { label: count ?? "Nothing waits for you" },
    ...waiting.slice(0, room.chats).map((chat) => chatItem(chat, answers)),
    waiting.length > room.chats && { label: "All of them…", command: ["ui", "--page", "inbox"] },
    rule,
    { label: "Quick chat", command: ["ui", "--quick"] },
    { label: "Open Roost", command: ["ui"] },
    desktop.dictating && { label: "Stop dictating", command: ["dictate", "--stop"] },
    desktop.listening
      ? { label: "Stop listening", command: ["desktop", "wake", "off"] }
      : { label: "Listen for a wake phrase", command: ["desktop", "wake", "on"] },
    rule,
    { label: "Quit Roost", command: ["stop"] },
  ];
  return {
    look: microphone ? "listening" : count ? "waiting" : "idle",
    summary: ["Roost is running", microphone, count].filter(Boolean).join(". "),
    items: items.filter((item) => typeof item === "object"),
  };
}
