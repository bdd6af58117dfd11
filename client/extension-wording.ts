import type { ExtensionKind, ExtensionStanding, ExtensionSummary } from "../contracts/extensions.ts";
import type { Method } from "../contracts/methods.ts";
import { plural } from "../contracts/plural.ts";

export const extensionKinds: Record<ExtensionKind, string> = {
  connector: "Connectors",
  mcp: "MCP servers",
  plugin: "Plugins",
  "claude-plugin": "Claude plugins",
  skill: "Skills",
  method: "Methods",
  recipe: "Sandbox recipes",
};

export const extensionStates: Record<ExtensionStanding["state"], string> = {
  on: "On",
  off: "Off",
  starting: "Starting",
  "needs-owner": "Needs you",
  failed: "Failed",
};

export function contentsOf({ capabilities }: ExtensionSummary): string {
  const kinds = [...new Set(capabilities.map(({ kind }) => kind))];
  return kinds.map((kind) => plural(capabilities.filter((one) => one.kind === kind).length, kind)).join(", ");
}

export function costOf({ prompt_tokens, capabilities }: ExtensionSummary): string {
  const loaded = capabilities.reduce((sum, { tokens }) => sum + tokens, 0);
  return `${plural(prompt_tokens, "token")} in each prompt, ${loaded.toLocaleString("en")} more if ${capabilities[1] ? "all are " : ""}loaded`;
}

export function recordOf({ successes, failures, score }: Method): string {
  const uses = successes + failures;
  return `${uses > 0 ? `Worked ${successes} of ${plural(uses, "time")}` : "Not used yet"} · score ${score.toFixed(2)}`;
}
