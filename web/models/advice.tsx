import type { ReactNode } from "react";
import { Link } from "wouter";
import { ServerText } from "../design/callout.tsx";

/** The server words its advice for a terminal. Here a page does what `roost providers add` does. */
export function Advice({ text }: { text: string }): ReactNode {
  const [before = "", after] = text
    .replace(" with `roost search`", " by searching")
    .split("add a remote provider with `roost providers add`");
  return (
    <>
      <ServerText text={before} />
      {after !== undefined && <Link href="/providers">add a remote provider</Link>}
      {after && <ServerText text={after} />}
    </>
  );
}
