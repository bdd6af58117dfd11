import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import type { Attachment, Drawing } from "../../client/terminal.ts";
import { toRoostError } from "../../contracts/errors.ts";
import { terminalLimits, tooMuchInput, withinLimits } from "../../contracts/terminals.ts";
import { copyText, readClipboard } from "../browser/clipboard.ts";
import { api } from "../server/api.ts";
import { refreshTopic } from "../server/queries.ts";
import { onThemeChange, terminalColors } from "./colors.ts";
import { scrollByTouch, shareKeys, type TouchKey, withControl } from "./keys.ts";
import "@xterm/xterm/css/xterm.css";

const retryMs = 1000;

export interface Notice {
  tone: "warning" | "error";
  text: string;
}

interface Listeners {
  notify(notice: Notice | undefined): void;
  /** Whether the next key is typed with Ctrl. */
  control(held: boolean): void;
}

/** xterm.js in a box, kept attached to one of the host's terminals. */
export class Emulator {
  readonly #terminal: Terminal;
  readonly #fit = new FitAddon();
  readonly #disposed = new AbortController();
  readonly #listeners: Listeners;
  #attachment: Attachment | undefined;
  #greeted: Attachment | undefined;
  #claimed = "";
  #refused = false;
  #control = false;

  constructor(box: HTMLElement, id: string, listeners: Listeners) {
    const { signal } = this.#disposed;
    const terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: getComputedStyle(box).fontFamily,
      fontSize: 13,
      scrollback: terminalLimits.scrollback,
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      logLevel: "off",
    });
    this.#terminal = terminal;
    this.#listeners = listeners;
    terminal.loadAddon(this.#fit);
    terminal.loadAddon(new Unicode11Addon());
    terminal.loadAddon(new WebLinksAddon((_click, address) => window.open(address, "_blank", "noreferrer")));
    terminal.unicode.activeVersion = "11";
    this.#paint();
    terminal.open(box);
    terminal.onData((typed) => this.#type(new TextEncoder().encode(this.#control ? withControl(typed) : typed)));
    terminal.onBinary((bytes) => this.#type(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
    terminal.onKey(() => this.#claimSize());
    terminal.textarea?.addEventListener("focus", () => this.#claimSize());
    shareKeys(terminal, () => void this.copy());
    scrollByTouch(terminal, box, signal);
    onThemeChange(() => this.#paint(), signal);
    const sizing = new ResizeObserver(() => this.#claimSize());
    sizing.observe(box);
    signal.addEventListener("abort", () => sizing.disconnect());
    void this.#stayAttached(id);
  }

  async #stayAttached(id: string): Promise<void> {
    const { signal } = this.#disposed;
    while (!signal.aborted) {
      this.#attachment = api.attach(id, (event) => this.#draw(event));
      try {
        return void (await this.#attachment.ended);
      } catch (thrown) {
        const { code, message } = toRoostError(thrown);
        const text = "Reconnecting. What you type meanwhile is not sent.";
        this.#listeners.notify(code === "unavailable" ? { tone: "warning", text } : { tone: "error", text: message });
        await refreshTopic("terminals");
        await new Promise((resolve) => setTimeout(resolve, code === "unavailable" ? retryMs : 3 * retryMs));
      }
    }
  }

  /** Each step waits behind the output that came before it. */
  #draw(event: Drawing): Promise<void> {
    const terminal = this.#terminal;
    if (event.type !== "output") {
      terminal.write("", () => {
        if (event.type === "screen") terminal.reset();
        terminal.resize(event.columns, event.rows);
      });
    }
    return new Promise((resolve) =>
      terminal.write(event.type === "size" ? "" : event.data, () => {
        resolve();
        if (event.type !== "screen" || this.#attachment === this.#greeted) return;
        this.#greeted = this.#attachment;
        this.#listeners.notify(undefined);
        this.#paint();
        this.#claimSize();
      }),
    );
  }

  /** The host sets the size for every viewer, from the one that was last used. */
  #claimSize(): void {
    const { cols: columns = 0, rows = 0 } = this.#fit.proposeDimensions() ?? {};
    if (!columns || !rows) return;
    const size = withinLimits({ columns, rows });
    const same = size.columns === this.#terminal.cols && size.rows === this.#terminal.rows;
    // One that was asked for a moment ago may still be on its way.
    if (!same || this.#claimed !== `${columns} ${rows}`) this.#attachment?.send({ type: "resize", ...size });
    this.#claimed = `${columns} ${rows}`;
  }

  #paint(): void {
    const theme = terminalColors();
    this.#terminal.options.theme = theme;
    this.#attachment?.send({ type: "colors", foreground: theme.foreground, background: theme.background });
  }

  #type(bytes: Uint8Array<ArrayBuffer>): void {
    const fits = bytes.length <= terminalLimits.waitingBytes;
    if (fits) this.#attachment?.send(bytes);
    if (!fits || this.#refused)
      this.#listeners.notify(fits ? undefined : { tone: "error", text: tooMuchInput().message });
    this.#refused = !fits;
    if (this.#control) this.holdControl(false);
  }

  holdControl(held: boolean): void {
    this.#control = held;
    this.#listeners.control(held);
    this.focus();
  }

  press({ sends }: TouchKey): void {
    this.#terminal.input(this.#terminal.modes.applicationCursorKeysMode ? sends.replace("[", "O") : sends);
  }

  /** The selection, or all of it if there is none, as on a phone. */
  async copy(): Promise<void> {
    if (!this.#terminal.hasSelection()) this.#terminal.selectAll();
    const text = this.#terminal.getSelection().trimEnd();
    this.#terminal.clearSelection();
    await copyText(text);
  }

  async paste(): Promise<void> {
    this.#terminal.paste(await readClipboard());
  }

  setSpoken(spoken: boolean): void {
    this.#terminal.options.screenReaderMode = spoken;
  }

  focus(): void {
    this.#terminal.focus();
  }

  dispose(): void {
    this.#disposed.abort();
    this.#attachment?.close();
    this.#terminal.dispose();
  }
}
