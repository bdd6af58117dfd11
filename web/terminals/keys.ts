import type { Terminal } from "@xterm/xterm";
import { isPressed } from "../commands/shortcut.ts";
import { toggleShortcut } from "./state.ts";

export interface TouchKey {
  label: string;
  name?: string;
  sends: string;
}

/** What a phone's keyboard lacks. */
export const touchKeys: TouchKey[] = [
  { label: "Esc", sends: "\x1b" },
  { label: "Tab", sends: "\t" },
  { label: "←", name: "Left", sends: "\x1b[D" },
  { label: "↓", name: "Down", sends: "\x1b[B" },
  { label: "↑", name: "Up", sends: "\x1b[A" },
  { label: "→", name: "Right", sends: "\x1b[C" },
];

export const withControl = (typed: string): string =>
  /^[ @-_a-z]$/.test(typed) ? String.fromCharCode(typed.charCodeAt(0) & 0x1f) : typed;

/** Every key goes to the program, but for those that leave, copy and paste. */
export function shareKeys(terminal: Terminal, copy: () => void): void {
  let escaped = false;
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.type !== "keydown" || event.key === "Shift") return true;
    const leaving = escaped && event.key === "Tab";
    escaped = event.key === "Escape";
    if (leaving || isPressed(toggleShortcut, event) || isPressed("Mod+Shift+V", event)) return false;
    if (!isPressed("Mod+Shift+C", event) && !(isPressed("Mod+C", event) && terminal.hasSelection())) return true;
    event.preventDefault();
    if (terminal.hasSelection()) copy();
    return false;
  });
}

/** xterm.js does not scroll by touch. A full-screen program hears the wheel, as it would from a mouse. */
export function scrollByTouch(terminal: Terminal, box: HTMLElement, signal: AbortSignal): void {
  let from = 0;
  const begin = ({ touches: [touch] }: TouchEvent): void => {
    from = touch?.clientY ?? 0;
  };
  const move = ({ touches: [touch, second] }: TouchEvent): void => {
    const lineHeight = box.clientHeight / terminal.rows;
    const lines = touch && !second ? Math.trunc((from - touch.clientY) / lineHeight) : 0;
    if (!touch || lines === 0) return;
    from -= lines * lineHeight;
    const { clientX, clientY } = touch;
    const wheel = { deltaY: lines, deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY };
    if (terminal.buffer.active.type === "normal") terminal.scrollLines(lines);
    else terminal.element?.dispatchEvent(new WheelEvent("wheel", wheel));
  };
  box.addEventListener("touchstart", begin, { signal, passive: true });
  box.addEventListener("touchmove", move, { signal, passive: true });
}
