import type { ImportedServer, McpServer, McpTool } from "../contracts/mcp.ts";
import { plural } from "../contracts/plural.ts";
import { extensionStates } from "./extension-wording.ts";

/** "SERVER: TOOL", if the name is that of an MCP server's tool. */
export function mcpToolOf(name: string): string | undefined {
  return /^mcp__(.+?)__(.+)$/.exec(name)?.slice(1).join(": ");
}

export const approvalWords: Record<McpTool["approval"], string> = {
  runs: "Runs unasked",
  asks: "Asks",
  allow: "Always allowed",
  ask: "Asks every time",
  off: "Off",
};

export function offeredBy({ tools, prompts, has_resources }: McpServer): string {
  const parts = [
    tools[0] && plural(tools.length, "tool"),
    prompts[0] && plural(prompts.length, "prompt"),
    has_resources && "resources",
  ];
  return parts.filter(Boolean).join(", ");
}

/** What an import did with one entry, or would do. */
export function importRemark({ problem, server, missing, ignored }: ImportedServer): string {
  if (problem) return `Left out: ${problem}`;
  const state =
    server &&
    (server.notice ?? `${extensionStates[server.state]}${server.tools[0] ? `, with ${offeredBy(server)}` : ""}.`);
  const remarks = [
    state ?? (missing[0] && `It needs a value for ${missing.join(", ")}.`),
    ignored[0] && `Not used: ${ignored.join(", ")}.`,
  ];
  return remarks.filter(Boolean).join(" ");
}
