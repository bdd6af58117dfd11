import { type ClaudePluginPreview, type Part, type PartKind, partKind } from "../contracts/claude-plugins.ts";
import { plural } from "../contracts/plural.ts";

export const partHeadings: Record<PartKind, string> = {
  server: "MCP servers",
  agent: "Agents, as schedules",
  skill: "Skills",
  command: "Commands",
  instructions: "Shared instructions",
};

export const partName = ({ kind, name }: Part): string =>
  kind === "server" || kind === "instructions" ? name : `/${name}`;

/** The kinds that it has, with those that run things first. */
export function partsByKind<One extends Part>(parts: One[]): [PartKind, One[]][] {
  const groups = partKind.options.map((kind): [PartKind, One[]] => [kind, parts.filter((part) => part.kind === kind)]);
  return groups.filter(([, some]) => some[0]);
}

export function countParts(parts: Part[]): string {
  const counted = partsByKind(parts).filter(([kind]) => kind !== "instructions");
  return counted.map(([kind, { length }]) => plural(length, kind)).join(", ") || "Nothing that Roost can use";
}

export function previewTitle({ name, version, installed_version: old, up_to_date }: ClaudePluginPreview): string {
  if (up_to_date) return `${name} is up to date`;
  if (old === null) return `Install ${name} ${version}`;
  return old === version ? `Update ${name} ${version}` : `Update ${name} from ${old} to ${version}`;
}
