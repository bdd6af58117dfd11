import { changedNothing } from "../../client/edits.ts";
import { memories } from "../../client/memory-wording.ts";
import { byOrigin } from "../../contracts/recollection.ts";
import type { SessionEvent, SessionView, ToolMessage } from "../../contracts/sessions.ts";
import { oneLine } from "../output.ts";
import { describeTable } from "../query.ts";
import { describeCall, describeFile } from "./describe.ts";
import type { Screen } from "./screen.ts";

const mostDiffLines = 40;
const mostRows = 20;
const longestFailure = 300;
const longestMemory = 160;
// These speak for themselves, as the answer.
const unannounced = ["complete", "clarify"];

/** Shows a turn's events as they come. */
export class Narrator {
  readonly #screen: Screen;
  readonly #calls = new Map<string, string>();
  readonly #withOutput = new Set<string>();
  #lastNamed = "";
  #drafted = false;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  /** What a turn that is joined midway has written so far. */
  catchUp({ draft, output }: SessionView): void {
    for (const [id, text] of Object.entries(output)) this.#output(id, text);
    if (draft) this.#write(draft.text);
  }

  tell(event: SessionEvent): void {
    const screen = this.#screen;
    switch (event.type) {
      case "answer.delta":
        if (process.stderr.isTTY) screen.aside("reasoning", event.reasoning);
        this.#write(event.text);
        return;
      case "answer.discarded":
        if (this.#drafted) screen.work("That answer was interrupted, and is discarded.", "yellow");
        this.#endStep();
        return;
      case "answer.finished":
        this.#endStep();
        if (event.message.finish_reason === "length") screen.work("The answer was cut off at its limit.", "yellow");
        return;
      case "message.added":
        if (event.message.role === "tool" && event.message.view?.kind === "task") screen.work(event.message.view.title);
        this.#write(event.message.text);
        this.#endStep();
        return;
      case "tool.started": {
        const { effect_id: id = "", tool = "tool", arguments: given = "{}" } = event;
        if (unannounced.includes(tool)) return;
        this.#calls.set(id, describeCall(tool, JSON.parse(given)));
        this.#name(id);
        return;
      }
      case "tool.output":
        this.#output(event.effect_id, event.text);
        return;
      case "tool.finished":
        this.#result(event.message);
        return;
      case "message.recalled": {
        const given = byOrigin(event.recalled);
        if (given.memories[0]) screen.work(`Given ${memories(given.memories.length)}.`);
        if (given.passages[0])
          screen.work(`Given ${oneLine([...new Set(given.passages.map(({ label }) => label))].join("; "))}.`);
        return;
      }
      case "compaction.started":
        screen.work("Summarizing earlier messages to make room.");
        return;
      case "turn.delayed":
        screen.work(`${oneLine(event.error.message)} Waiting to try again.`, "yellow");
    }
  }

  #write(text: string): void {
    // Models often open with blank lines, after their reasoning.
    const shown = this.#drafted ? text : text.replace(/^\s*\n/, "");
    this.#screen.answer(shown);
    this.#drafted ||= shown !== "";
  }

  #endStep(): void {
    this.#screen.endLines();
    this.#drafted = false;
  }

  /** Calls run side by side, so one is named again if another was named since. */
  #name(id: string): void {
    const call = this.#calls.get(id);
    if (call && id !== this.#lastNamed) this.#screen.work(`• ${call}`, "cyan");
    this.#lastNamed = id;
  }

  #output(id: string, text: string): void {
    this.#name(id);
    this.#withOutput.add(id);
    this.#screen.aside(id, text);
  }

  #result(result: ToolMessage): void {
    const { id, tool, outcome, text, view } = result;
    const screen = this.#screen;
    if (changedNothing(result)) screen.work(`  ${oneLine(text)}`, "yellow");
    const silent = outcome === "succeeded" && (!view || ["loaded", "subagent", "question"].includes(view.kind));
    if (silent) return;
    this.#name(id);
    switch (view?.kind) {
      case "diff": {
        const lines = view.diff.trimEnd().split("\n");
        screen.quote(lines.slice(0, mostDiffLines).join("\n"), "work");
        const more = lines.length > mostDiffLines ? `, ${lines.length - mostDiffLines} more lines of diff` : "";
        screen.work(`  ${view.dry_run ? "dry run: " : ""}${describeFile(view.change)}${more}`);
        return;
      }
      case "command":
        if (!this.#withOutput.has(id)) screen.aside(id, text.replace(/\[Exit code \d+\]$/, ""));
        else if (view.exit_code === null) screen.work(`  ${oneLine(unfinished(text, view.job_id), longestFailure)}`);
        if (view.exit_code) screen.work(`  exit code ${view.exit_code}`, "red");
        for (const change of view.changes) screen.work(`  ${describeFile(change)}`);
        return;
      case "todos":
        for (const item of view.items) screen.work(`  [${item.done ? "x" : " "}] ${oneLine(item.text)}`);
        return;
      case "recalled":
        for (const { label, text } of view.items) screen.work(`  ${oneLine(`${label}: ${text}`, longestMemory)}`);
        if (!view.items[0]) screen.work("  nothing found");
        return;
      case "table":
        screen.quote(describeTable({ ...view.table, rows: view.table.rows.slice(0, mostRows) }), "work");
        if (view.saved) screen.work(`  shared ${oneLine(view.saved.name)}. The web app has it to download.`);
        return;
      case "chart":
        screen.work(`  ${oneLine(view.description)}. The web app shows it.`);
        return;
      case "sources":
        for (const { label, link } of view.items)
          screen.work(`  ${oneLine(link.startsWith("/") ? label : `${label} ${link}`)}`);
        if (!view.items[0]) screen.work("  nothing found");
        return;
      case "artifact":
      case "files":
        for (const { name, bytes } of view.kind === "files" ? view.files : [view])
          screen.work(`  shared ${oneLine(name)}, ${bytes} bytes. The web app has it to download.`);
        return;
      default:
        screen.work(`  ${oneLine(`${tool}: ${text}`, longestFailure)}`, "red");
    }
  }
}

/** A command that was ended says why in the first line of its result. */
function unfinished(result: string, job: string | undefined): string {
  return job ? `runs on as job ${job}` : (result.split("\n")[0] ?? "").replace(" Its output so far:", "");
}
