import { Accessibility, ClipboardPaste, Copy, Ellipsis, Pencil, Plus, Trash2, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { type ReactNode, useEffect, useRef, useState } from "react";
import useSWR from "swr";
import { z } from "zod";
import { shellRemark } from "../../client/terminal-wording.ts";
import { toRoostError } from "../../contracts/errors.ts";
import { terminalRoutes as routes, type Terminal } from "../../contracts/terminals.ts";
import { useStored } from "../browser/use-stored.ts";
import { Button, IconButton } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { findOpener } from "../design/dialog.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { Menu, MenuItem } from "../design/menu.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { useChat } from "../sessions/chat-scope.tsx";
import type { Emulator } from "./emulator.ts";
import { Resizer, useWidth } from "./resizer.tsx";
import { anyTab, useShownTerminal } from "./state.ts";
import { TerminalView } from "./view.tsx";
import "../panel/panel.css";
import "./terminals.css";

type Question = { about: "name"; terminal: Terminal } | { about: "closing"; terminal: Terminal; reason: string };

const listAll = async (): Promise<Terminal[]> => (await api.call(routes.list, {})).data;

export default function TerminalPanel(): ReactNode {
  const { id: chat } = useChat();
  const [shown, show] = useShownTerminal(chat);
  const { data, error, mutate } = useSWR(["terminals"], listAll);
  const [question, ask] = useState<Question>();
  const [width, setWidth] = useWidth();
  const [spoken, setSpoken] = useStored("terminals.spoken", z.boolean(), false);
  const [shells, setShells] = useState(0);
  const [opener] = useState(findOpener);
  const emulator = useRef<Emulator>(null);
  const action = useAction();
  const isHere = ({ session_id }: Terminal): boolean => session_id === chat || session_id === null;
  const tabs = data?.filter(isHere) ?? [];
  const current = tabs.find(({ id }) => id === shown) ?? tabs.at(-1);

  async function add(): Promise<void> {
    const { id } = await api.call(routes.create, { body: { session_id: chat } });
    await mutate();
    show(id);
  }

  async function close({ id }: Terminal, force: boolean): Promise<void> {
    await api.call(routes.close, { params: { id }, query: { force } });
    if (!(await mutate())?.some(isHere)) show(null);
  }

  const closeOrAsk = (terminal: Terminal): Promise<boolean> =>
    action.run(() =>
      close(terminal, false).catch((thrown: unknown) => {
        const { code, message } = toRoostError(thrown);
        if (code !== "conflict") throw thrown;
        ask({ about: "closing", terminal, reason: message });
      }),
    );

  async function restart({ id }: Terminal): Promise<void> {
    await api.call(routes.restart, { params: { id } });
    await mutate();
  }

  useEffect(() => {
    if (shown !== anyTab) return;
    void action.run(async () => {
      const last = (await listAll()).findLast(isHere);
      if (last) show(last.id);
      else await add();
    });
  }, []);

  // A new shell in the same tab gets a new screen.
  const running = current?.state === "running";
  const before = useRef({ id: current?.id, running });
  useEffect(() => {
    if (running && !before.current.running && before.current.id === current.id) setShells((count) => count + 1);
    before.current = { id: current?.id, running };
  }, [current?.id, running]);

  // The keyboard goes back to where it came from, unless it has moved on.
  useEffect(() => () => void setTimeout(() => document.activeElement === document.body && opener?.focus()), [opener]);

  return (
    <Tabs.Root asChild value={current?.id ?? ""} onValueChange={show} activationMode="manual">
      <section className="side-panel terminals" aria-label="Terminals" style={{ flexBasis: `${width}%` }}>
        <Resizer width={width} onChange={setWidth} />
        <div className="side-bar">
          <Tabs.List className="side-tabs" aria-label="Terminals">
            {tabs.map((terminal) => (
              <Tabs.Trigger
                key={terminal.id}
                value={terminal.id}
                title={terminal.folder}
                data-ended={terminal.state !== "running"}
                onDoubleClick={() => ask({ about: "name", terminal })}
              >
                {terminal.name}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <IconButton icon={Plus} label="New terminal" disabled={action.pending} onClick={() => action.run(add)} />
          {current && (
            <Menu align="end" trigger={<IconButton icon={Ellipsis} label="Terminal options" />}>
              <MenuItem icon={Copy} onSelect={() => action.run(async () => emulator.current?.copy())}>
                Copy
              </MenuItem>
              <MenuItem icon={ClipboardPaste} onSelect={() => action.run(async () => emulator.current?.paste())}>
                Paste
              </MenuItem>
              <MenuItem icon={Pencil} onSelect={() => ask({ about: "name", terminal: current })}>
                Rename
              </MenuItem>
              <MenuItem icon={Accessibility} onSelect={() => setSpoken(!spoken)}>
                Turn screen reader mode {spoken ? "off" : "on"}
              </MenuItem>
              <MenuItem icon={Trash2} onSelect={() => closeOrAsk(current)}>
                Close this terminal
              </MenuItem>
            </Menu>
          )}
          <IconButton icon={X} label="Hide the terminals" onClick={() => show(null)} />
        </div>
        <Failure error={action.error ?? error} />
        {current ? (
          <Tabs.Content value={current.id} className="side-content" tabIndex={-1}>
            {!running && (
              <Callout text={`${shellRemark(current)}.`}>
                <Button disabled={action.pending} onClick={() => action.run(() => restart(current))}>
                  New shell
                </Button>
              </Callout>
            )}
            {current.state !== "lost" && (
              <TerminalView key={`${current.id} ${shells}`} id={current.id} spoken={spoken} emulator={emulator} />
            )}
          </Tabs.Content>
        ) : (
          data && !action.pending && <p className="side-note">This chat has no terminal.</p>
        )}
        {question?.about === "name" && (
          <FormDialog
            title="Rename the terminal"
            description="The name is shown on its tab."
            field={{ label: "Name", value: question.terminal.name, required: true, maxLength: 60 }}
            confirm="Rename"
            onSubmit={(name) => api.call(routes.rename, { params: { id: question.terminal.id }, body: { name } })}
            onClose={() => ask(undefined)}
          />
        )}
        {question?.about === "closing" && (
          <FormDialog
            title={`Close ${question.terminal.name}?`}
            description={`${question.reason} Closing ends it.`}
            confirm="Close it"
            destructive
            onSubmit={() => close(question.terminal, true)}
            onClose={() => ask(undefined)}
          />
        )}
      </section>
    </Tabs.Root>
  );
}
