import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import type { SessionOptions } from "../../contracts/sessions.ts";
import { Button, IconButton } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { ModelPicker } from "../models/model-picker.tsx";
import { useAction } from "../server/use-action.ts";
import { FolderPicker } from "./folder-picker.tsx";
import { useDraft } from "./use-draft.ts";
import { useWorkAhead } from "./use-work-ahead.ts";
import "./composer.css";

type Options = Pick<SessionOptions, "model" | "working_folder">;

interface ComposerProps {
  /** Whose draft this is. */
  chat: string;
  placeholder: string;
  options: Options;
  onChange(change: Partial<Options>): Promise<unknown>;
  onSend(text: string, key: string): Promise<void>;
  onDraft(draft: string): Promise<unknown>;
  /** Present while there is a turn to stop. */
  onStop?: () => Promise<unknown>;
  /** A footnote. */
  children: ReactNode;
}

const touchScreen = matchMedia("(pointer: coarse)");

export function Composer({
  chat,
  placeholder,
  options,
  onChange,
  onSend,
  onDraft,
  onStop,
  children,
}: ComposerProps): ReactNode {
  const [draft, setText] = useDraft(chat);
  const sending = useAction();
  const control = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  const text = draft?.text ?? "";
  const sendable = text.trim() !== "" && !sending.pending;
  useWorkAhead(text, JSON.stringify([options.model, options.working_folder, !onStop]), onStop ? undefined : onDraft);

  useEffect(() => {
    if (!touchScreen.matches) field.current?.focus();
    field.current?.setSelectionRange(field.current.textLength, field.current.textLength);
  }, []);

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "";
    if (text) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  async function send(): Promise<void> {
    if (!draft || !sendable) return;
    field.current?.focus();
    // The text leaves the box only once the server has stored it.
    if (await sending.run(() => onSend(draft.text, draft.key))) setText("");
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Safari ends a composition before it reports the key that did so, and marks that key only by code 229.
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape" && onStop) void control.run(onStop);
    if (event.key !== "Enter" || event.shiftKey || touchScreen.matches) return;
    event.preventDefault();
    void send();
  }

  return (
    <div className="composer-area">
      {sending.error && text && (
        <Callout tone="error" text={sending.error.message}>
          <Button onClick={send}>Send again</Button>
        </Callout>
      )}
      <Failure error={control.error} />
      <div className="composer">
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={placeholder}
          rows={1}
          dir="auto"
          value={text}
          readOnly={sending.pending}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="composer-controls">
          <FolderPicker folder={options.working_folder} onChoose={(folder) => onChange({ working_folder: folder })} />
          <span className="grow" />
          <ModelPicker chosen={options.model} action={control} onChoose={(model) => onChange({ model })} />
          {onStop && <IconButton icon={Square} label="Stop" variant="outline" onClick={() => control.run(onStop)} />}
          {(!onStop || text) && (
            <IconButton icon={ArrowUp} label="Send" variant="primary" disabled={!sendable} onClick={send} />
          )}
        </div>
      </div>
      {children}
    </div>
  );
}
