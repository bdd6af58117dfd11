import { setTimeout as sleep } from "node:timers/promises";
import type { ModelsCapability } from "../../contracts/host/models.ts";
import { damageNotice, hasEnded } from "../../contracts/local-models.ts";
import { readyNotice } from "./describe.ts";
import { ProgressDisplay } from "./progress.ts";

/** A refusal names its model in the first sentence, and the cause after it. */
const remedyOf = (reason: string): string => reason.slice(reason.indexOf(". ") + 1);

/** Tells on stderr what first run is doing, until there is a model or none is coming. */
export async function reportFirstRun(models: ModelsCapability, signal: AbortSignal): Promise<void> {
  const display = new ProgressDisplay();
  const said = new Set<string>();
  const say = (notice: string): void => {
    if (said.has(notice)) return;
    said.add(notice);
    display.clear();
    console.error(notice);
  };
  try {
    for (;;) {
      const { first_run, notices, skipped, damaged, downloads } = await models.setup({}, signal);
      damaged.map(damageNotice).forEach(say);
      for (const [index, { name, reason }] of skipped.entries()) {
        const repeated = index > 0 && remedyOf(reason) === remedyOf(skipped[index - 1]?.reason ?? "");
        say(repeated ? `Skipped ${name} likewise.` : `Skipped ${name}: ${reason}`);
      }
      notices.forEach(say);
      if (first_run === "ready") say(readyNotice(await models.find({}, signal)));
      if (first_run !== "fetching") return;
      const running = downloads.findLast((download) => !hasEnded(download) && download.state !== "resolving");
      if (running) display.show(running);
      await sleep(250, undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    display.clear();
  }
}
