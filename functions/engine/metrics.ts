/** The engine's status in Prometheus's text format, version 0.0.4. */
import type { EngineCounters, EngineStatus, ResidentModel } from "../../contracts/system.ts";

type Sample = [value: number | null | undefined, model?: string];

const counterHelp: Record<keyof EngineCounters, string> = {
  requests: "Requests answered to the end",
  prompt_tokens: "Prompt tokens, cached ones included",
  cached_tokens: "Prompt tokens that were not computed again",
  output_tokens: "Tokens written",
  drafted_tokens: "Tokens guessed ahead",
  accepted_tokens: "Guessed tokens that were right",
  prepared_tokens: "Prompt tokens computed ahead of a request",
  prefill_seconds: "Time spent on prompts",
  decode_seconds: "Time spent writing",
  memory_hits: "Requests that began from a state in memory",
  disk_hits: "Requests that began from a state on disk",
  misses: "Requests that began from nothing",
};

function family(name: string, type: "counter" | "gauge", help: string, samples: Sample[]): string {
  const label = (model: string): string => `{model="${model.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"}`;
  const lines = samples.flatMap(([value, model]) =>
    typeof value === "number" ? [`roost_${name}${model ? label(model) : ""} ${value}\n`] : [],
  );
  return `# HELP roost_${name} ${help}\n# TYPE roost_${name} ${type}\n${lines.join("")}`;
}

export function formatMetrics({ counters, models, waiting_requests, cache }: EngineStatus): string {
  const byModel = (read: (model: ResidentModel) => Sample[0]): Sample[] =>
    models.map((model) => [read(model), model.id]);
  return [
    ...(Object.keys(counterHelp) as (keyof EngineCounters)[]).map((name) =>
      family(
        `${name}_total`,
        "counter",
        counterHelp[name],
        Object.entries(counters).map(([model, counts]) => [counts[name], model]),
      ),
    ),
    family(
      "model_loaded",
      "gauge",
      "1 for each loaded model",
      byModel(() => 1),
    ),
    family(
      "active_requests",
      "gauge",
      "Requests running or queued",
      byModel((model) => model.active_requests),
    ),
    family(
      "queued_requests",
      "gauge",
      "Requests waiting for a place in the batch",
      byModel((model) => model.queued_requests),
    ),
    family("waiting_requests", "gauge", "Requests whose model is not loaded yet", [[waiting_requests]]),
    family("cache_bytes", "gauge", "The prompt cache's size on disk", [[cache.bytes]]),
    family("cache_entries", "gauge", "Prompts cached on disk", [[cache.entries]]),
  ].join("");
}
