import type { PromptHead, TurnChoices } from "../contracts/sessions.ts";
import { specOf } from "../core/tool.ts";
import type { Feature, TurnSetup } from "./feature.ts";
import type { Platform } from "./index.ts";

/** What a turn with these choices would run with, once every feature has had its say. */
export async function setUpTurn(
  platform: Platform,
  features: Feature[],
  { agent_id, model, working_folder }: TurnChoices,
): Promise<{ head: PromptHead; workingFolder: string | null }> {
  let setup: TurnSetup = { agentId: agent_id, model, workingFolder: working_folder, system: "", tools: [] };
  for (const feature of features) setup = { ...setup, ...(await feature.setUpTurn?.(platform, setup)) };
  const { id } = await platform.models.find(setup.model ?? undefined);
  return {
    head: { model: id, system: setup.system, tools: setup.tools.map(specOf) },
    workingFolder: setup.workingFolder,
  };
}
