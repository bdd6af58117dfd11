/** A small frozen tool set, and the rest on demand: what is loaded is a result, so the prompt only grows. */

import { z } from "zod";
import { RoostError } from "../../contracts/errors.ts";
import { guideNamed } from "../../contracts/extensions.ts";
import { jsonObject } from "../../contracts/model-port.ts";
import { fullNameHint, wrapperName } from "../../core/calls.ts";
import { clip } from "../../core/compaction.ts";
import { guidesIn } from "../../core/extension.ts";
import { describeTool, loadGuide } from "../../core/guides.ts";
import { defineTool } from "../../platform/feature.ts";
import { findCapabilities } from "./find.ts";

const mostFound = 5;
const mostListed = 20;
const harmless = { repeat: "read", frozen: true, touches: () => [] } as const;

const discover = defineTool({
  name: "capabilities_discover",
  description: "Search for more tools, such as for git, settings or subagents.",
  input: z.object({ query: z.string().max(2000) }),
  ...harmless,
  async run({ query }, { platform, reach, signal }) {
    const { found, allowed } = await findCapabilities(platform, await reach(), query, mostFound, signal);
    if (!found[0]) {
      const names = allowed.map(({ name }) => name);
      const rest = names.length > mostListed ? "Try other words." : `There are: ${names.join(", ") || "no others"}.`;
      return { text: `No tool matches. ${rest}` };
    }
    const lines = found.map(
      ({ kind, name, description }) =>
        `${name}${kind === "tool" ? "" : ` (${kind})`}: ${clip(description.replace(/\s+/g, " "), 200)}`,
    );
    return { text: `${lines.join("\n")}\nLoad one with capabilities_load.` };
  },
});

const load = defineTool({
  name: "capabilities_load",
  description: "Get the parameters of a tool that is not listed here.",
  input: z.object({ name: z.string().max(200) }),
  ...harmless,
  async run({ name }, { reach, chat, turnId, outputLimit: room, signal }) {
    const { tools, extensions } = (await reach()).allowed;
    const tool = tools.find((candidate) => candidate.name === name);
    if (tool?.frozen) return { text: `${name} is ready. Call it directly.` };
    if (tool) {
      const told = tools.some((other) => other.origin === tool.origin && chat.loaded.includes(other.name));
      const instructions = tool.instructions && !told ? `\nIts maker's instructions:\n${tool.instructions}` : "";
      return { text: describeTool(tool) + instructions, view: { kind: "loaded", tools: [name] } };
    }
    const guides = guidesIn(extensions, "model");
    const guide = guideNamed(guides, name);
    if (!guide) {
      const hint = fullNameHint(name, tools) ?? "Find one with capabilities_discover.";
      throw new RoostError("not_found", `There is no tool "${name}" here. ${hint}`);
    }
    const use = { chatId: chat.id, turnId, arguments: "", by: "model" as const, room, signal };
    const loaded = await loadGuide(guide, use, { tools, guides });
    return { text: loaded.text, view: { kind: "loaded", tools: loaded.tools } };
  },
});

const call = defineTool({
  name: wrapperName,
  description: "Run a tool that capabilities_load gave.",
  input: z.object({ name: z.string(), arguments: jsonObject }),
  ...harmless,
  // The pipeline unwraps a call before it looks for the tool, so this is reached only by one that names this tool itself.
  async run() {
    throw new RoostError("invalid_request", `Name the tool to run, not ${wrapperName}.`);
  },
});

export const capabilityTools = [discover, load, call];
