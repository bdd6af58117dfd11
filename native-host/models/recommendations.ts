import { formatBytes, type HubVariant, type LocalModel, type Recommendation } from "../../contracts/local-models.ts";

/** Below this, models call the wrong tool or lose the thread too often to be left with a task. */
const agentParameters = 3e9;

/**
 * Best at calling tools first. All are ungated and Apache-2.0, and use plain attention, so their prompt cache can be
 * cut back to any token. `memory` leaves room for the context, the system and a browser.
 */
const shortList = [
  {
    source: "unsloth/Qwen3-30B-A3B-Instruct-2507-GGUF",
    name: "Qwen3 30B-A3B Instruct",
    description: "The strongest here, and quick because few of its experts run for each token",
    size_bytes: 18.6e9,
    parameters: 30.5e9,
    memory: 30e9,
  },
  {
    source: "Qwen/Qwen3-14B-GGUF",
    name: "Qwen3 14B",
    description: "Reasons before it acts, and is reliable over many steps",
    size_bytes: 9e9,
    parameters: 14.8e9,
    memory: 22e9,
  },
  {
    source: "Qwen/Qwen3-8B-GGUF",
    name: "Qwen3 8B",
    description: "Reasons and calls tools well on an ordinary laptop",
    size_bytes: 5e9,
    parameters: 8.2e9,
    memory: 14e9,
  },
  {
    source: "unsloth/Qwen3-4B-Instruct-2507-GGUF",
    name: "Qwen3 4B Instruct",
    description: "The smallest that is good at tool calls, and answers without a pause to reason",
    size_bytes: 2.5e9,
    parameters: 4e9,
    memory: 7e9,
  },
  {
    source: "unsloth/Qwen3-1.7B-GGUF",
    name: "Qwen3 1.7B",
    description: "Chat and single tool calls on a machine with little memory",
    size_bytes: 1.1e9,
    parameters: 1.7e9,
    memory: 3.5e9,
  },
  {
    source: "HuggingFaceTB/SmolLM2-135M-Instruct",
    name: "SmolLM2 135M Instruct",
    description: "Runs anywhere, and is enough to try Roost out",
    size_bytes: 269e6,
    parameters: 135e6,
    memory: 0,
  },
];

/** Whether a model's weights leave room for its context, the system and a browser. */
export function fitOf(bytes: number, memory: number): HubVariant["fit"] {
  if (bytes * 1.25 + 3e9 <= memory || bytes <= memory * 0.33) return "fits";
  return bytes < memory * 0.75 ? "tight" : "too_large";
}

/** What advice depends on. `refused` holds the sources that could not be had, in lower case. */
type Circumstances = { memory: number; refused?: ReadonlySet<string>; installed?: LocalModel[] };

/** What to do next, if a model of this many parameters is too small for agent work. */
export function adviceFor(parameters: number, circumstances: Circumstances): string | undefined {
  return parameters < agentParameters
    ? `This model is too small for agent work. ${nextStep(circumstances)}`
    : undefined;
}

function nextStep({ memory, refused, installed = [] }: Circumstances): string {
  const here = installed.find(
    (model) =>
      model.kind === "chat" && model.parameters >= agentParameters && fitOf(model.size_bytes, memory) !== "too_large",
  );
  if (here) return `Use ${here.id} for that.`;
  const provider = "add a remote provider with `roost providers add`";
  const larger = shortList.filter((model) => model.memory <= memory && model.parameters >= agentParameters);
  if (larger.length === 0) return `This machine lacks the memory for a larger one, so ${provider}.`;
  const better = larger.find(({ source }) => !refused?.has(source.toLowerCase()));
  return better
    ? `Get ${better.name} (${formatBytes(better.size_bytes)}) with \`roost pull ${better.source}\`, or ${provider}.`
    : `The recommended ones could not be fetched. Find another with \`roost search\`, or ${provider}.`;
}

export function recommend(installed: LocalModel[], memory: number, refused?: ReadonlySet<string>): Recommendation[] {
  const sources = new Set(installed.map(({ source }) => source?.toLowerCase().split(":")[0]));
  return shortList.map(({ parameters, memory: needed, ...model }) => ({
    ...model,
    fits: needed <= memory,
    installed: sources.has(model.source.toLowerCase()),
    advice: adviceFor(parameters, { memory, refused, installed }),
  }));
}

/** Orders models by how well they would serve as the default. */
export function bestFirst(models: LocalModel[], memory: number): LocalModel[] {
  const merits = (model: LocalModel): number[] =>
    [
      model.kind !== "embedding",
      fitOf(model.size_bytes, memory) !== "too_large",
      model.kind === "chat",
      model.parameters >= agentParameters,
      model.calls_tools,
      model.parameters,
      model.size_bytes,
    ].map(Number);
  return models.toSorted((a, b) => {
    const other = merits(b);
    const differences = merits(a).map((merit, index) => (other[index] as number) - merit);
    return differences.find(Boolean) ?? a.id.localeCompare(b.id);
  });
}
