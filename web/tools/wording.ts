import {
  AlarmClock,
  Bell,
  Bot,
  Brain,
  ChartColumn,
  CircleCheck,
  FileDown,
  FilePen,
  FilePlus,
  FileText,
  GitCommitHorizontal,
  GitCompare,
  Globe,
  History,
  KeyRound,
  Library,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestionMark,
  MousePointerClick,
  PackagePlus,
  Search,
  Settings2,
  SquareTerminal,
  Table2,
  Volume2,
  Wrench,
} from "lucide-react";
import { z } from "zod";
import { mcpToolOf } from "../../client/mcp-wording.ts";
import { reveal } from "../../contracts/reveal.ts";
import type { ToolMessage } from "../../contracts/sessions.ts";

/** Before it runs, while it runs, and after. */
type Verbs = [todo: string, doing: string, done: string];

interface Wording {
  icon: LucideIcon;
  verbs: Verbs;
  /** The arguments that say what a call is about. The first that is given is shown. */
  about: string[];
}

function wording(icon: LucideIcon, [todo, doing, done]: Verbs, object: string, ...about: string[]): Wording {
  const phrase = (verb: string): string => `${verb} ${object}`.trim();
  return { icon, verbs: [phrase(todo), phrase(doing), phrase(done)], about };
}

const read: Verbs = ["Read", "Reading", "Read"];
const search: Verbs = ["Search", "Searching", "Searched"];
const check: Verbs = ["Check", "Checking", "Checked"];

const wordings = new Map(
  Object.entries({
    file_read: wording(FileText, read, "", "path"),
    file_search: wording(Search, search, "for", "pattern", "glob"),
    file_write: wording(FilePlus, ["Write", "Writing", "Wrote"], "", "path"),
    file_edit: wording(FilePen, ["Edit", "Editing", "Edited"], "", "path"),
    file_operation_history: wording(History, check, "what has changed"),
    output_read: wording(FileText, read, "more of an output"),
    share_artifact: wording(FileDown, ["Share", "Sharing", "Shared"], "", "name", "path"),
    web_search: wording(Globe, search, "the web for", "query"),
    web_fetch: wording(Globe, read, "", "url"),
    document_write: wording(FilePlus, ["Write", "Writing", "Wrote"], "", "name"),
    skill_read: wording(FileText, read, "from the skill", "name"),
    skill_copy: wording(FilePlus, ["Copy", "Copying", "Copied"], "a skill's file to", "path"),
    shell_run: wording(SquareTerminal, ["Run", "Running", "Ran"], "", "command"),
    shell_job: wording(SquareTerminal, ["Manage", "Managing", "Managed"], "background jobs", "action"),
    sandbox_install: wording(PackagePlus, ["Install", "Installing", "Installed"], "packages with", "manager"),
    sandbox_process: wording(SquareTerminal, ["Manage", "Managing", "Managed"], "background jobs", "action"),
    sandbox_secret_check: wording(KeyRound, check, "its secrets", "name"),
    sandbox_secret_set: wording(KeyRound, ["Ask", "Asking", "Asked"], "for the secret", "name"),
    sandbox_plugin_register: wording(Wrench, ["Register", "Registering", "Registered"], "the recipe", "name"),
    git_status: wording(GitCompare, check, "git status"),
    git_diff: wording(GitCompare, read, "the git diff", "path", "revision"),
    git_commit: wording(GitCommitHorizontal, ["Commit", "Committing", "Committed"], "", "message"),
    todo: wording(ListChecks, ["Update", "Updating", "Updated"], "the checklist"),
    complete: wording(CircleCheck, ["Finish", "Finishing", "Finished"], ""),
    clarify: wording(MessageCircleQuestionMark, ["Ask", "Asking", "Asked"], "a question"),
    history_search: wording(Search, search, "this chat for", "query"),
    search_memory: wording(Brain, search, "memory for", "query"),
    knowledge_search: wording(Library, search, "the documents for", "query"),
    knowledge_read: wording(Library, read, "on in a document"),
    knowledge_add: wording(Library, ["Add", "Adding", "Added"], "to the documents", "title", "url", "file"),
    capabilities_discover: wording(Wrench, search, "the tools for", "query"),
    capabilities_load: wording(Wrench, ["Load", "Loading", "Loaded"], "", "name"),
    settings_read: wording(Settings2, read, "the settings"),
    settings_change: wording(Settings2, ["Change", "Changing", "Changed"], "the settings"),
    schedule_next_run: wording(AlarmClock, ["Set", "Setting", "Set"], "a wake-up", "instructions"),
    cancel_next_run: wording(AlarmClock, ["Cancel", "Cancelling", "Cancelled"], "a wake-up"),
    speak: wording(Volume2, ["Say", "Saying", "Said"], "", "text"),
    notify: wording(Bell, ["Notify", "Notifying", "Notified"], "you", "title"),
    db_schema: wording(Table2, check, "its tables"),
    db_create_table: wording(Table2, ["Create", "Creating", "Created"], "the table", "table"),
    db_alter_table: wording(Table2, ["Alter", "Altering", "Altered"], "the table", "table"),
    db_insert: wording(Table2, ["Add", "Adding", "Added"], "rows to", "table"),
    db_execute: wording(Table2, ["Change", "Changing", "Changed"], "its tables", "sql"),
    db_query: wording(Table2, ["Query", "Querying", "Queried"], "its tables", "sql"),
    table_profile: wording(Table2, ["Profile", "Profiling", "Profiled"], "", "file"),
    table_query: wording(Table2, ["Query", "Querying", "Queried"], "", "file"),
    table_save: wording(FilePlus, ["Save", "Saving", "Saved"], "a table as", "path"),
    table_stats: wording(Table2, ["Work out", "Working out", "Worked out"], "statistics", "method"),
    render_chart: wording(ChartColumn, ["Draw", "Drawing", "Drew"], "a chart", "title", "type"),
    computer_use: wording(MousePointerClick, ["Use", "Using", "Used"], "the computer:", "goal"),
    computer_apps: wording(MousePointerClick, ["List", "Listing", "Listed"], "the applications"),
    computer_open: wording(MousePointerClick, ["Open", "Opening", "Opened"], "", "target"),
    computer_look: wording(MousePointerClick, read, "the screen", "app"),
    computer_click: wording(MousePointerClick, ["Click", "Clicking", "Clicked"], ""),
    computer_type: wording(MousePointerClick, ["Type", "Typing", "Typed"], "", "text"),
    computer_choose: wording(MousePointerClick, ["Choose", "Choosing", "Chose"], "", "option"),
    computer_press: wording(MousePointerClick, ["Press", "Pressing", "Pressed"], "", "key"),
    computer_scroll: wording(MousePointerClick, ["Scroll", "Scrolling", "Scrolled"], "", "direction"),
    coder_read: wording(FileText, read, "", "path", "title"),
    coder_edit: wording(FilePen, ["Edit", "Editing", "Edited"], "", "path", "title"),
    coder_execute: wording(SquareTerminal, ["Run", "Running", "Ran"], "", "command", "title"),
    coder_fetch: wording(Globe, ["Fetch", "Fetching", "Fetched"], "", "title"),
    coder_other: wording(Wrench, ["Use", "Using", "Used"], "", "title"),
    coder_todos: wording(ListChecks, ["Update", "Updating", "Updated"], "the checklist"),
    coder_run: wording(Bot, ["Start", "Waiting for", "Finished"], "an isolated run:", "instructions"),
    agents_list: wording(Bot, ["List", "Listing", "Listed"], "the agents"),
    delegate: wording(Bot, ["Delegate", "Delegating", "Delegated"], "", "task"),
  }),
);

/** The command line of a call that runs one. */
export const commandOf = (tool: string, { command }: Record<string, unknown>): string | undefined =>
  ["shell_run", "coder_execute"].includes(tool) && typeof command === "string" ? command : undefined;

export interface Described extends Omit<Wording, "about"> {
  subject: string | undefined;
  given: Record<string, unknown>;
}

/** A call in words. A tool that has no line above goes by its name and its first text argument. */
export function describeCall(tool: string, input: unknown): Described {
  const given = z.record(z.string(), z.unknown()).catch({}).parse(input);
  const { about, ...words } =
    wordings.get(tool) ??
    wording(
      Wrench,
      ["Use", "Using", "Used"],
      reveal(mcpToolOf(tool) ?? tool.replace(/^recipe__(.+?)__/, "$1: ")).slice(0, 60),
      ...Object.keys(given),
    );
  const subject = about
    .map((name) => given[name])
    .find((value): value is string => typeof value === "string" && value !== "");
  return { ...words, given, subject: subject && reveal(subject.slice(0, 300)) };
}

/** What went wrong with a call, in a word or two. */
export function problemOf({ outcome, text, view }: ToolMessage): string | undefined {
  if (outcome === "succeeded") return undefined;
  if (outcome === "unknown") return "Outcome unknown";
  if (view?.kind === "command" && view.exit_code !== null) return `Exit code ${view.exit_code}`;
  if (text.startsWith("Not run: the owner denied")) return "Denied";
  if (text.startsWith("Not run")) return "Not run";
  if (text.startsWith("Timed out")) return "Timed out";
  return text.startsWith("Cancelled") ? "Stopped" : "Failed";
}
