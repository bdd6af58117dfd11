import { useState } from "react";
import { type RoostError, toRoostError } from "../../contracts/errors.ts";
import { refresh } from "./queries.ts";

export interface Action {
  /** Resolves to whether the work succeeded. */
  run(work: () => Promise<unknown>): Promise<boolean>;
  pending: boolean;
  error: RoostError | undefined;
}

/** Runs a change on the server, keeps its failure for display, and then shows what the server now reports. */
export function useAction(): Action {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<RoostError>();

  async function run(work: () => Promise<unknown>): Promise<boolean> {
    setPending(true);
    setError(undefined);
    try {
      await work();
      return true;
    } catch (thrown) {
      setError(toRoostError(thrown));
      return false;
    } finally {
      setPending(false);
      void refresh();
    }
  }

  return { run, pending, error };
}
