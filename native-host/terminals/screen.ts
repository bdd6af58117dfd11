import { SerializeAddon } from "@xterm/addon-serialize";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import { type TerminalEvent, type TerminalSize, terminalLimits } from "../../contracts/terminals.ts";
import { followModes } from "./modes.ts";
import { splitUnfinished, withoutQueries } from "./sequences.ts";

const mostUnparsed = 2 ** 16;
const alternateScreen = "\x1b[?1049h";

export type Snapshot = Extract<TerminalEvent, { type: "screen" }>;
export type Change = Extract<TerminalEvent, { type: "output" | "size" }>;

interface Ends {
  /** Each change comes once the screen has it, so a snapshot and the changes after it always add up. */
  show(change: Change): void;
  answer(text: string): void;
  hold(held: boolean): void;
}

/** What a terminal shows, kept whether or not anybody looks. */
export class Screen {
  /** A viewer's, for a program that asks whether the background is dark. */
  colors = { foreground: "#ffffff", background: "#000000" };
  readonly #terminal: xterm.Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #modes: () => string;
  readonly #ends: Ends;
  #unfinished = "";
  #unparsed = 0;

  constructor({ columns: cols, rows }: TerminalSize, ends: Ends) {
    const { scrollback } = terminalLimits;
    const options = { scrollback, allowProposedApi: true, windowOptions: { getWinSizeChars: true } };
    const terminal = new xterm.Terminal({ cols, rows, logLevel: "off", ...options });
    terminal.loadAddon(this.#serializer);
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    terminal.onData(ends.answer);
    for (const [code, name] of [[10, "foreground"] as const, [11, "background"] as const]) {
      terminal.parser.registerOscHandler(code, (asked) => {
        const channels = this.colors[name].match(/\w\w/g)?.map((channel) => channel + channel);
        if (asked === "?") ends.answer(`\x1b]${code};rgb:${channels?.join("/")}\x1b\\`);
        return true;
      });
    }
    this.#terminal = terminal;
    this.#modes = followModes(terminal);
    this.#ends = ends;
  }

  write(piece: string): void {
    const [text, rest] = splitUnfinished(this.#unfinished + piece);
    this.#unfinished = rest;
    if (!text) return;
    this.#unparsed += text.length;
    if (this.#unparsed > mostUnparsed) this.#ends.hold(true);
    this.#terminal.write(text, () => {
      this.#unparsed -= text.length;
      if (this.#unparsed <= mostUnparsed / 2) this.#ends.hold(false);
      this.#ends.show({ type: "output", data: withoutQueries(text) });
    });
  }

  /** Resolves when all that was written is on it. */
  settled(): Promise<void> {
    return new Promise((resolve) => this.#terminal.write("", resolve));
  }

  /** Whether that changed its size. */
  resize({ columns, rows }: TerminalSize): boolean {
    if (columns === this.#terminal.cols && rows === this.#terminal.rows) return false;
    this.#terminal.resize(columns, rows);
    this.#ends.show({ type: "size", columns, rows });
    return true;
  }

  snapshot(): Snapshot {
    // The addon sets the program's colours before it switches screens, and they would fill the new one.
    const drawn = this.#serializer.serialize().replace(alternateScreen, `\x1b[m${alternateScreen}`);
    return { type: "screen", data: drawn + this.#modes(), columns: this.#terminal.cols, rows: this.#terminal.rows };
  }
}
