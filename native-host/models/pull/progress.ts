import type { Download } from "../../../contracts/local-models.ts";

export type Progress = Pick<Download, "state" | "completed_bytes" | "total_bytes">;
export type Report = (state: Progress["state"], completed: number, total?: number) => void;

const intervalMs = 200;

/** Passes on every change of state and the last byte, and otherwise a few reports a second. */
export function throttle(onProgress: (progress: Progress) => void): Report {
  let last = { state: "", at: 0 };
  return (state, completed, total) => {
    const at = performance.now();
    if (state === last.state && completed !== total && at - last.at < intervalMs) return;
    last = { state, at };
    onProgress({ state, completed_bytes: completed, total_bytes: total });
  };
}
