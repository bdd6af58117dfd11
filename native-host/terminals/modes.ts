import type { Terminal } from "@xterm/headless";

/** The cursor's visibility, and two encodings of the mouse. */
const privateModes = [25, 1006, 1016];

/** Follows what the serialize addon leaves out. The result gives the sequences that set it again. */
export function followModes(terminal: Terminal): () => string {
  const { parser, buffer } = terminal;
  const modes = new Map<number | "cursor", string>();
  const margins = new Map<string, string>();
  const note = (id: Parameters<typeof parser.registerCsiHandler>[0], see: (numbers: number[]) => unknown): void =>
    void parser.registerCsiHandler(id, (parameters) => {
      see(parameters.filter((one) => typeof one === "number"));
      return false;
    });

  for (const final of ["h", "l"]) {
    note({ prefix: "?", final }, (numbers) => {
      for (const mode of numbers.filter((one) => privateModes.includes(one))) {
        // Of two encodings, the later counts.
        modes.delete(mode);
        modes.set(mode, `\x1b[?${mode}${final}`);
      }
    });
  }
  note({ intermediates: " ", final: "q" }, ([shape = 0]) => modes.set("cursor", `\x1b[${shape} q`));
  note({ final: "r" }, (rows) => margins.set(buffer.active.type, `\x1b[${rows.join(";")}r`));
  note({ intermediates: "!", final: "p" }, () => [modes.delete(25), margins.delete(buffer.active.type)]);
  parser.registerEscHandler({ final: "c" }, () => {
    modes.clear();
    margins.clear();
    return false;
  });
  terminal.onResize(() => margins.clear());
  buffer.onBufferChange(() => margins.delete("alternate"));

  return () => {
    const { type, cursorX, cursorY } = buffer.active;
    // Setting the margins moves the cursor.
    const region = margins.has(type) ? `${margins.get(type)}\x1b[${cursorY + 1};${cursorX + 1}H` : "";
    return [...modes.values(), region].join("");
  };
}
