import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { CommandLine } from "../design/command-line.tsx";
import { EmptyState } from "../design/empty-state.tsx";

export function SignedOut(): ReactNode {
  const [parameters] = useSearchParams();
  const expired = parameters.get("sign_in") === "expired";
  if (!["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) {
    return (
      <main className="page">
        <EmptyState heading="This device is signed out">
          <p className="muted">To sign in again, scan a new code from Roost's Access page, or from this command.</p>
          <CommandLine text="roost ui --phone" />
        </EmptyState>
      </main>
    );
  }
  return (
    <main className="page">
      <EmptyState heading={expired ? "That link was used or has expired" : "Sign in to Roost"}>
        <p className="muted">
          {expired ? "A sign-in link works once. For a new one, run" : "There is no password. Run"} this in a terminal
          on the machine where Roost lives.
        </p>
        <CommandLine text="roost ui" />
        <p className="muted">
          If you started Roost with <code>npm start</code>, run this in its folder instead.
        </p>
        <CommandLine text="node bin/roost.js ui" label="Copy the command for Roost's folder" />
      </EmptyState>
    </main>
  );
}
