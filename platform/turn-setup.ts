import type { Generation, PromptHead, TurnChoices } from "../contracts/sessions.ts";
import { extensionNotes, type Kit } from "../core/extension.ts";
import { planModeNote } from "../core/notes.ts";
import { noRights, type Rights } from "../core/policy.ts";
import { specOf } from "../core/tool.ts";
import type { Feature, TurnSetup } from "./feature.ts";
import type { Platform } from "./index.ts";
import type { Model } from "./models.ts";
import { reachOf } from "./reach.ts";

// Past this, a list of names costs more than a search.
const mostNamed = 40;

export async function rightsOf(platform: Platform, features: Feature[], choices: TurnChoices): Promise<Rights> {
  const parts = await Promise.all(features.map((feature) => feature.rights?.(platform, choices)));
  return Object.assign({ ...noRights }, ...parts);
}

export interface PreparedTurn {
  model: Model;
  head: PromptHead;
  /** Appended with the turn when they change, and never part of the head, which chats share in the cache. */
  reminders: Record<string, string>;
  workingFolder: string | null;
  generation: Generation;
  /** All that it may use. */
  kit: Kit;
}

/** A chat's own choices, once every feature has had its say. */
export async function resolveChoices(
  platform: Platform,
  features: Feature[],
  choices: TurnChoices,
): Promise<TurnSetup & { rights: Rights }> {
  const rights = await rightsOf(platform, features, choices);
  const { model, working_folder, generation } = choices;
  const blank = { system: "", notes: {}, toolNotes: {}, reminders: {} };
  let setup: TurnSetup = { choices, model, workingFolder: working_folder, generation, ...blank };
  for (const feature of features) setup = { ...setup, ...(await feature.setUpTurn?.(platform, setup, rights)) };
  return { ...setup, rights };
}

/** What a turn with these choices would run with. */
export async function setUpTurn(
  platform: Platform,
  features: Feature[],
  choices: TurnChoices,
  toolless: string | null = null,
): Promise<PreparedTurn> {
  const setup = await resolveChoices(platform, features, choices);
  const { workingFolder, system, rights } = setup;
  const usual = setup.model ? undefined : features.find(({ defaultModel }) => defaultModel);
  const model = await (usual?.defaultModel?.(platform) ?? platform.models.find(setup.model ?? undefined));

  // A model that was not trained for tools talks better without them, so it gets them only for work that needs them.
  const offered = workingFolder !== null || rights.station !== undefined || (model.takesTools && model.id !== toolless);
  const { allowed } = await reachOf(platform, features, rights, workingFolder !== null);
  const { extensions } = allowed;
  const tools = offered ? allowed.tools : [];
  const others = tools.filter(({ frozen, origin }) => !frozen && !origin).map(({ name }) => name);
  const more =
    others.length > mostNamed
      ? "Find more tools with capabilities_discover."
      : `Tools to load when needed: ${others.sort().join(", ")}.`;
  return {
    model,
    head: {
      model: model.id,
      system,
      tools: tools.filter(({ frozen }) => frozen).map(specOf),
      notes: {
        ...setup.notes,
        ...(workingFolder && others[0] && { tools: more }),
        ...(tools[0] && { ...setup.toolNotes, ...extensionNotes(extensions) }),
      },
    },
    reminders: {
      ...(tools[0] && { time: `(Sent ${await platform.host.system.localTime({})})` }),
      ...setup.reminders,
      ...(choices.mode === "plan" && { mode: planModeNote }),
    },
    workingFolder,
    generation: setup.generation,
    kit: { tools, extensions },
  };
}

/** A chat keeps its head, notes and all, until the owner changes what it is made of. */
export function headFor(frozen: PromptHead | null, wanted: PromptHead): PromptHead {
  const basis = ({ model, system, tools }: PromptHead): string => JSON.stringify([model, system, tools]);
  return frozen && basis(frozen) === basis(wanted) ? frozen : wanted;
}

export async function backgroundModelOf(platform: Platform, features: Feature[]): Promise<string | null> {
  return (await features.find(({ backgroundModel }) => backgroundModel)?.backgroundModel?.(platform)) ?? null;
}
