import { type ReactNode, useState } from "react";
import { coderRoutes, coderTrouble } from "../../contracts/coders.ts";
import { sessionRoutes } from "../../contracts/sessions.ts";
import { Button } from "../design/button.tsx";
import { api } from "../server/api.ts";
import type { Action } from "../server/use-action.ts";
import { SignInDialog } from "./sign-in-dialog.tsx";

interface WaysOnProps {
  chat: string;
  coder: string;
  trouble: string | undefined;
  action: Action;
}

/** What the owner can do about a turn that its coding agent could not take. */
export default function WaysOn({ chat, coder, trouble, action }: WaysOnProps): ReactNode {
  const [signingIn, setSigningIn] = useState(false);
  const params = { id: chat };
  const resume = (): Promise<unknown> => api.call(sessionRoutes.resume, { params });
  const button = (label: string, work: () => Promise<unknown>): ReactNode => (
    <Button disabled={action.pending} onClick={() => action.run(work)}>
      {label}
    </Button>
  );
  if (trouble === coderTrouble.thread)
    return button("Start a new thread", () => api.call(coderRoutes.newThread, { params }).then(resume));
  if (trouble === coderTrouble.delivery) {
    const text = "You were interrupted. Check how far you got with my last message, and go on from there.";
    return button("Ask it to go on", () => api.call(sessionRoutes.submit, { params, body: { text } }));
  }
  return (
    trouble === coderTrouble.signIn && (
      <>
        <Button onClick={() => setSigningIn(true)}>Sign in</Button>
        {signingIn && (
          <SignInDialog id={coder} onSignedIn={() => action.run(resume)} onClose={() => setSigningIn(false)} />
        )}
      </>
    )
  );
}
