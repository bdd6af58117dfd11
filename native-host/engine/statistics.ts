import type { CacheMiss, EngineCounters, ResidentModel } from "../../contracts/system.ts";
import type { Report } from "./protocol.ts";

type Answered = Extract<Report, { type: "answered" }>;
type Speeds = Pick<ResidentModel, "prefill_tokens_per_second" | "decode_tokens_per_second" | "cache_hit_rate">;

const recentCount = 20;

const noCounts: EngineCounters = {
  requests: 0,
  prompt_tokens: 0,
  cached_tokens: 0,
  output_tokens: 0,
  drafted_tokens: 0,
  accepted_tokens: 0,
  prepared_tokens: 0,
  prefill_seconds: 0,
  decode_seconds: 0,
  memory_hits: 0,
  disk_hits: 0,
  misses: 0,
};

/** Adds up what the engine processes report, and outlives them. */
export class Statistics {
  readonly #counters = new Map<string, EngineCounters>();
  readonly #recent = new Map<string, Answered[]>();
  #misses: CacheMiss[] = [];

  get counters(): Record<string, EngineCounters> {
    return structuredClone(Object.fromEntries(this.#counters));
  }

  get misses(): CacheMiss[] {
    return this.#misses;
  }

  record(model: string, report: Report): void {
    const counters = this.#counters.get(model) ?? { ...noCounts };
    this.#counters.set(model, counters);
    if (report.type === "prepared") counters.prepared_tokens += report.tokens;
    if (report.type === "begun") {
      counters[({ memory: "memory_hits", disk: "disk_hits", nothing: "misses" } as const)[report.source]]++;
      const miss = report.miss && { at: new Date().toISOString(), model, ...report.miss };
      if (miss) this.#misses = [miss, ...this.#misses].slice(0, recentCount);
    }
    if (report.type !== "answered") return;
    counters.requests++;
    counters.prompt_tokens += report.promptTokens;
    counters.cached_tokens += report.cachedTokens;
    counters.output_tokens += report.outputTokens;
    counters.drafted_tokens += report.draftedTokens;
    counters.accepted_tokens += report.acceptedTokens;
    counters.prefill_seconds += report.timings.prefill_ms / 1000;
    counters.decode_seconds += report.timings.decode_ms / 1000;
    this.#recent.set(model, [report, ...(this.#recent.get(model) ?? [])].slice(0, recentCount));
  }

  speeds(model: string): Speeds {
    const recent = this.#recent.get(model) ?? [];
    const ratio = (part: (one: Answered) => number, whole: (one: Answered) => number): number | null => {
      const [above = 0, below = 0] = [part, whole].map((of) => recent.reduce((sum, one) => sum + of(one), 0));
      return below > 0 ? above / below : null;
    };
    return {
      prefill_tokens_per_second: ratio(
        (one) => one.promptTokens - one.cachedTokens,
        (one) => one.timings.prefill_ms / 1000,
      ),
      // The first token comes with the prompt.
      decode_tokens_per_second: ratio(
        (one) => one.outputTokens - 1,
        (one) => (one.outputTokens > 1 ? one.timings.decode_ms / 1000 : 0),
      ),
      cache_hit_rate: ratio(
        (one) => one.cachedTokens,
        (one) => one.promptTokens,
      ),
    };
  }

  /** A miss quotes a prompt. */
  forgetMisses(model?: string): void {
    this.#misses = this.#misses.filter((miss) => model !== undefined && miss.model !== model);
  }
}
