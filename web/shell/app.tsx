import { type ReactNode, useEffect } from "react";
import { SWRConfig } from "swr";
import { Router } from "wouter";
import { queryDefaults, refresh, useSessions } from "../server/queries.ts";
import { Shell } from "./shell.tsx";
import { SignedOut } from "./signed-out.tsx";
import "./shell.css";

export function App(): ReactNode {
  return (
    <SWRConfig value={queryDefaults}>
      <Router base="/ui">
        <Connection />
      </Router>
    </SWRConfig>
  );
}

/** The chat list is polled anyway, so its answer also tells whether Roost is up and this browser is signed in. */
function Connection(): ReactNode {
  const { data, error } = useSessions(0);
  const connected = data !== undefined && error === undefined;
  useEffect(() => {
    if (connected) void refresh();
  }, [connected]);

  if (error?.code === "unauthorized") return <SignedOut />;
  return (
    <>
      {error && (
        <p className="banner" role="status">
          {error.code === "unavailable"
            ? "Reconnecting to Roost. Your chats and what you type are safe."
            : error.message}
        </p>
      )}
      {data && <Shell />}
    </>
  );
}
