import { AtSign, FileText, Target, X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { labelOf } from "../../contracts/goals.ts";
import { formatBytes } from "../../contracts/local-models.ts";
import { plural } from "../../contracts/plural.ts";
import { reveal } from "../../contracts/reveal.ts";
import { IconButton } from "../design/button.tsx";
import { blobAddress } from "../files/blobs.ts";
import { keptBytes } from "./kept-files.ts";
import { type Attached, type Content, mentionsIn } from "./unsent.ts";
import "./chips.css";

interface ChipsProps {
  chat: string;
  content: Content;
  /** Without it nothing can be taken off. */
  onChange?(change: Partial<Content>): void;
}

/** What goes with a message's text: its files, the files that it mentions, and its goal. */
export function Chips({ chat, content, onChange }: ChipsProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const { files, goal } = content;
  const mentions = mentionsIn(content);
  if (!files[0] && !mentions[0] && !goal) return null;

  function remove(change: Partial<Content>): void {
    // The button that has focus is about to go.
    list.current?.parentElement?.querySelector("textarea")?.focus();
    onChange?.(change);
  }

  const chip = (key: string, mark: ReactNode, name: string, detail: string, without: Partial<Content>): ReactNode => (
    <li key={key} className="file-chip" title={`${name}\n${detail}`}>
      {mark}
      <span>
        <span className="truncate">{reveal(name)}</span>
        <small className="truncate">{detail}</small>
      </span>
      {onChange && <IconButton icon={X} label={`Remove ${name}`} onClick={() => remove(without)} />}
    </li>
  );

  return (
    <ul className="file-chips" aria-label="Attachments" ref={list}>
      {files.map((file) =>
        chip(
          file.id,
          file.kind === "image" ? <Thumbnail chat={chat} file={file} /> : <FileText />,
          file.name,
          formatBytes(file.bytes),
          { files: files.filter((other) => other !== file) },
        ),
      )}
      {mentions.map((path) =>
        chip(`@${path}`, <AtSign />, path, "From the folder", { mentions: mentions.filter((other) => other !== path) }),
      )}
      {goal &&
        chip(
          "goal",
          <Target />,
          `Goal with ${plural(goal.checks.length, "check")}`,
          goal.checks.map(labelOf).join(", "),
          {
            goal: undefined,
          },
        )}
    </ul>
  );
}

function Thumbnail({ chat, file }: { chat: string; file: Attached }): ReactNode {
  const { id, local } = file;
  const [address, setAddress] = useState(local ? undefined : blobAddress(chat, id));
  const read = useEffectEvent(() => keptBytes(file).then(URL.createObjectURL, () => undefined));
  useEffect(() => {
    if (!local) return;
    const made = read();
    void made.then(setAddress);
    return () => void made.then((url) => url && URL.revokeObjectURL(url));
  }, [local]);
  return address ? <img src={address} alt="" onError={() => setAddress(undefined)} /> : <FileText />;
}
