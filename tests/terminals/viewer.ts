import xterm from "@xterm/headless";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { eventually } from "../support/roost.ts";

/** A shell that reads none of this machine's startup files and writes no history there. */
export const shellEnv = () => ({ SHELL: "/bin/bash", HOME: temporaryFolder(), HISTFILE: "/dev/null" });

/** Attaches a real emulator, which answers whatever query reaches it, as a page would. */
export async function view(roost, id, { reading = Promise.resolve() } = {}) {
  const screen = new xterm.Terminal({ allowProposedApi: true, scrollback: 5000 });
  const events = [];
  const attachment = roost.client.attach(id, async (event) => {
    events.push(event);
    screen.write("", () => {
      if (event.type === "screen") screen.reset();
      if (event.type !== "output") screen.resize(event.columns, event.rows);
    });
    await new Promise((resolve) => screen.write(event.data ?? "", resolve));
    await reading;
  });
  const ended = attachment.ended.catch((error) => error);
  onTestFinished(attachment.close);
  const type = (text) => attachment.send(new TextEncoder().encode(text));
  screen.onData(type);
  const text = () => {
    const { active } = screen.buffer;
    return Array.from({ length: active.length }, (_, row) => active.getLine(row).translateToString(true)).join("\n");
  };
  await Promise.race([eventually(() => events[0]), attachment.ended]);
  return {
    ...attachment,
    ended,
    screen,
    events,
    type,
    text,
    shows: (pattern) => eventually(() => text().match(pattern)),
  };
}
