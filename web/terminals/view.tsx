import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { Keys } from "../commands/keys.tsx";
import { Button } from "../design/button.tsx";
import { Callout } from "../design/callout.tsx";
import { useChat } from "../sessions/chat-scope.tsx";
import { Emulator, type Notice } from "./emulator.ts";
import { touchKeys } from "./keys.ts";
import { toggleShortcut } from "./state.ts";

interface ViewProps {
  id: string;
  /** For a screen reader. */
  spoken: boolean;
  emulator: RefObject<Emulator | null>;
}

export function TerminalView({ id, spoken, emulator }: ViewProps): ReactNode {
  const { focused } = useChat();
  const box = useRef<HTMLDivElement>(null);
  const [notice, setNotice] = useState<Notice>();
  const [control, setControl] = useState(false);

  useEffect(() => {
    if (!box.current) return;
    const opened = new Emulator(box.current, id, { notify: setNotice, control: setControl });
    emulator.current = opened;
    // After the click that chose its tab has had its say.
    const focusing = setTimeout(() => focused && opened.focus());
    return () => {
      clearTimeout(focusing);
      emulator.current = null;
      opened.dispose();
    };
  }, [id]);
  useEffect(() => emulator.current?.setSpoken(spoken), [spoken]);

  return (
    <>
      <div className="terminal-screen">
        <div ref={box} />
        {notice && <Callout {...notice} />}
      </div>
      <p className="terminal-hint">
        <Keys shortcut="Escape" /> then <Keys shortcut="Tab" /> leaves the terminal.
        <Keys shortcut={toggleShortcut} /> hides it.
      </p>
      {/* Pressing one must not take the keyboard away from the terminal. */}
      <div className="terminal-keys" onPointerDown={(event) => event.preventDefault()}>
        <Button aria-pressed={control} onClick={() => emulator.current?.holdControl(!control)}>
          Ctrl
        </Button>
        {touchKeys.map((key) => (
          <Button key={key.label} aria-label={key.name} onClick={() => emulator.current?.press(key)}>
            {key.label}
          </Button>
        ))}
      </div>
    </>
  );
}
