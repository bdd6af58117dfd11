import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { CopyButton } from "../design/copy-button.tsx";
import { EmptyState } from "../design/empty-state.tsx";

export function SignedOut(): ReactNode {
  const [parameters] = useSearchParams();
  const expired = parameters.get("sign_in") === "expired";
  return (
    <main className="page">
      <EmptyState heading={expired ? "That link was used or has expired" : "Sign in to Roost"}>
        <p className="muted">
          {expired ? "A sign-in link works once. For a new one, run" : "There is no password. Run"} this in a terminal
          on the machine where Roost lives.
        </p>
        <div className="command">
          <pre>roost ui</pre>
          <CopyButton text="roost ui" label="Copy command" />
        </div>
        <p className="muted">
          If you started Roost with <code>npm start</code>, run this in its folder instead.
        </p>
        <div className="command">
          <pre>node bin/roost.js ui</pre>
          <CopyButton text="node bin/roost.js ui" label="Copy the command for Roost's folder" />
        </div>
      </EmptyState>
    </main>
  );
}
