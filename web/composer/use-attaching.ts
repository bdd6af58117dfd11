import { type ClipboardEvent, type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { attachmentLimits } from "../../contracts/attachments.ts";
import { toRoostError } from "../../contracts/errors.ts";
import { plural } from "../../contracts/plural.ts";
import { focusBox } from "./box-focus.ts";
import { keepFile } from "./kept-files.ts";
import { changeDraft, draftOf } from "./use-draft.ts";

interface Attaching {
  attach(files: File[]): void;
  onPaste(event: ClipboardEvent): void;
  /** Files are being dragged over the chat. */
  dragging: boolean;
  /** Runs at once, or when the files that are being read have all been accepted. */
  whenAttached(work: () => void): void;
}

/** Takes files into a draft. They may be dropped anywhere on the page or pane that holds the box. */
export function useAttaching(
  chat: string,
  box: RefObject<HTMLElement | null>,
  onRefuse: (why: string) => void,
): Attaching {
  const [dragging, setDragging] = useState(false);
  const reading = useRef<Promise<boolean>>(undefined);

  function attach(files: File[]): void {
    const read = Promise.resolve(reading.current).then(async (earlier = true) => {
      const refusals = await addFiles(chat, files);
      if (refusals[0]) onRefuse(refusals.join(" "));
      if (reading.current === read) reading.current = undefined;
      return earlier && !refusals[0];
    });
    reading.current = read;
  }

  function onPaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text.
    if (!files[0] || (types.includes("text/html") && event.clipboardData.getData("text/plain").trim())) return;
    event.preventDefault();
    attach([...files]);
  }

  const onDrag = useEffectEvent((event: DragEvent, area: Element) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragleave" ? area.contains(event.relatedTarget as Node) : event.type !== "drop");
    if (event.type !== "drop") return;
    attach([...event.dataTransfer.files]);
    focusBox(chat);
  });
  useEffect(() => {
    const area = box.current?.closest<HTMLElement>(".page");
    const controller = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      area?.addEventListener(type, (event) => onDrag(event, area), { signal: controller.signal });
    }
    return () => controller.abort();
  }, [box]);

  const whenAttached = (work: () => void): void =>
    reading.current ? void reading.current.then((accepted) => accepted && work()) : work();
  return { attach, onPaste, dragging, whenAttached };
}

/** Resolves with the reason for each file that was left out. */
async function addFiles(chat: string, files: File[]): Promise<string[]> {
  const { perMessage } = attachmentLimits;
  const refusals: string[] = [];
  for (const [place, file] of files.entries()) {
    if (draftOf(chat).files.length >= perMessage) {
      const left = plural(files.length - place, "more file");
      return [...refusals, `A message takes ${perMessage} files. Send the ${left} in another.`];
    }
    try {
      const kept = await keepFile(file);
      changeDraft(chat, { files: [...draftOf(chat).files, kept] });
    } catch (error) {
      refusals.push(toRoostError(error).message);
    }
  }
  return refusals;
}
