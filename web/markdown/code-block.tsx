import type { ReactNode } from "react";
import { CopyButton } from "../design/copy-button.tsx";

export function CodeBlock({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <figure className="code-block" dir="ltr">
      <figcaption>
        <span className="truncate">{label}</span>
        <CopyButton text={text} label="Copy code" />
      </figcaption>
      <pre>
        <code>{text}</code>
      </pre>
    </figure>
  );
}
