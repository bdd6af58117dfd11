/** An isolated run as a tool. Its chat is a subagent's, so its approvals show in the chat that began it. */
import { eq } from "drizzle-orm";
import { lookup } from "mrmime";
import { z } from "zod";
import { newCoderRun } from "../../contracts/coders.ts";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import type { Artifact } from "../../contracts/tools.ts";
import type { Touch } from "../../core/tool.ts";
import { defineTool } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { findSession } from "../sessions/index.ts";
import { cancelChild, childId, startChild } from "../subagents/index.ts";
import { cancelRun, findRun, openRun } from "./runs.ts";
import { listCoders, requireInstalled } from "./store.ts";
import { type RunRow, coderRunTable as table } from "./tables.ts";

const mostSteps = 200;
const mostShared = 20;

async function chosen(platform: Platform, id: string | null | undefined): Promise<string> {
  const coder = id ? await requireInstalled(platform, id) : (await listCoders(platform)).find(({ path }) => path);
  if (!coder) throw new RoostError("not_found", "No coding agent is installed. `roost coders` shows the owner how.");
  return coder.id;
}

export const coderRun = defineTool({
  name: "coder_run",
  description:
    "Have an outside coding agent, such as opencode or Codex, build something in a fresh, empty folder, and get its files.",
  input: z.object({
    instructions: newCoderRun.shape.instructions.describe("All that it needs to know. It sees nothing of this chat"),
    coder: z.string().max(64).nullish().describe("By default, the first that is installed"),
    copy_to: z.string().max(4096).nullish().describe("A folder in the working folder to copy its files to"),
  }),
  repeat: "idempotent",
  gate: "delegation",
  sandbox: "never",

  async touches({ coder, copy_to }, { platform, workingFolder: folder }) {
    const id = await chosen(platform, coder);
    const run: Touch = {
      kind: "act",
      subject: `coder_run ${id}`,
      reason: `${id} is an outside program, and runs as you`,
    };
    if (!copy_to || !folder) return [run];
    const path = await platform.host.files.locate({ folder, path: copy_to });
    return [
      run,
      { kind: "act", subject: `coder_run into ${path}`, reason: "its files replace any of the same name there" },
    ];
  },

  async run({ instructions, coder, copy_to }, context) {
    const { platform, chat, rights, workingFolder: folder } = context;
    if (copy_to && !rights.features.edits)
      throw new RoostError("forbidden", "This agent may not write files. Leave out copy_to.");
    const wanted = newCoderRun.parse({
      instructions,
      coder: await chosen(platform, coder),
      model: chat.head?.model ?? chat.options.model,
    });
    const target = copy_to && folder ? { folder, path: copy_to, turn: context.turnId } : undefined;
    const id = await childId(context);
    const { options } = await openRun(platform, id, wanted, target);
    if (!options) return { awaits: id };
    const { features } = rights;
    return startChild(context, {
      agentId: chat.agentId,
      task: instructions,
      steps: mostSteps,
      features,
      deferred: true,
      options,
    });
  },

  async cancel(context) {
    const row = await findRun(context.platform, eq(table.session_id, await childId(context)));
    if (row) await cancelRun(context.platform, row);
    return cancelChild(context);
  },
});

/** Gives the chat that began a run its result. That chat gets copies of the files, since the run's own expire. */
export async function reportRun(platform: Platform, row: RunRow): Promise<void> {
  const { blobs, changes } = platform.host;
  const { session_id: chat, manifest, copy_to: target, status } = row;
  const link = (await (await findSession(platform, chat))?.chat())?.origin.parent;
  const parent = link && (await findSession(platform, link.session_id));
  if (!parent || !manifest) return;
  const shared: Artifact[] = [];
  const lines: string[] = [];
  for (const { id, path: made, bytes } of status === "cancelled" ? [] : manifest.files) {
    const copy = await blobs.copy({ chat, id, to: link.session_id });
    shared.push({ ...copy, media_type: lookup(made) ?? "application/octet-stream" });
    let place = `output_read id ${copy.id}`;
    if (target && status === "succeeded") {
      const path = `${target.path}/${made}`;
      const cause = {
        chat: link.session_id,
        effect: `${link.effect_id}/${made}`,
        turn: target.turn,
        tool: coderRun.name,
      };
      place = await changes
        .edit({ ...cause, folder: target.folder, path, edit: { base64: await blobs.whole({ chat, id }) } })
        .then(
          () => `copied to ${path}`,
          (thrown: unknown) => `${place}; not copied: ${toRoostError(thrown).message}`,
        );
    }
    lines.push(`${made} (${bytes} bytes, ${place})`);
  }
  const text = [
    status === "cancelled" ? "The owner stopped the run." : row.reason,
    row.result,
    lines[0] ? `Its files:\n${lines.join("\n")}` : "It left no files.",
    manifest.left_out[0] &&
      `Left out:\n${manifest.left_out.map(({ path, reason }) => `${path}: ${reason}`).join("\n")}`,
  ];
  await parent.report(link.effect_id, {
    ...{ session_id: chat, cursor: Number.MAX_SAFE_INTEGER, approvals: [], paused: null },
    result: {
      outcome: status === "succeeded" ? "succeeded" : "failed",
      text: text.filter(Boolean).join("\n\n"),
      view: shared[0] ? { kind: "files", files: shared.slice(0, mostShared) } : { kind: "subagent", session_id: chat },
    },
  });
}
