import type { ShellState } from "../contracts/terminals.ts";

export function shellRemark({ state, exit_code }: ShellState): string {
  if (state === "running") return "Running";
  if (state === "lost") return "Ended when Roost stopped";
  return exit_code ? `Ended with code ${exit_code}` : "Ended";
}
