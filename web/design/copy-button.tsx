import { Check, Copy, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyText } from "../browser/clipboard.ts";
import { IconButton } from "./button.tsx";

const outcomes = {
  copied: { icon: Check, label: "Copied" },
  refused: { icon: TriangleAlert, label: "The browser refused to copy" },
};

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [outcome, setOutcome] = useState<keyof typeof outcomes>();

  async function copy(): Promise<void> {
    try {
      await copyText(text);
      setOutcome("copied");
    } catch {
      setOutcome("refused");
    }
    setTimeout(() => setOutcome(undefined), 1800);
  }

  return <IconButton {...(outcome ? outcomes[outcome] : { icon: Copy, label })} onClick={copy} />;
}
