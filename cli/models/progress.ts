import { type Download, formatBytes, hasEnded } from "../../contracts/local-models.ts";

const verbs = { resolving: "Looking up", downloading: "Downloading", verifying: "Verifying", converting: "Converting" };
const barWidth = 24;

/** Shows downloads on stderr: a bar that redraws itself on a terminal, and a line for each tenth anywhere else. */
export class ProgressDisplay {
  readonly #output = process.stderr;
  #phase = { key: "", startedAt: 0, startedWith: 0, tenth: -1 };
  #drawn = false;

  show(download: Download): void {
    if (hasEnded(download)) return;
    const { id, source, state, completed_bytes: completed, total_bytes: total } = download;
    if (this.#phase.key !== id + state) {
      this.#phase = { key: id + state, startedAt: Date.now(), startedWith: completed, tenth: -1 };
    }
    const verb = verbs[state as keyof typeof verbs];
    const share = total ? Math.min(1, completed / total) : 0;
    const percent = `${Math.floor(share * 100)}%`;
    const amount = total ? `${percent} of ${formatBytes(total)}` : completed > 0 ? formatBytes(completed) : "";

    if (this.#output.isTTY) {
      const bar = "█".repeat(Math.round(share * barWidth)).padEnd(barWidth, "░");
      const line = `${verb} ${total ? bar : source} ${amount}${this.#pace(download)}`;
      this.#output.write(`\r${line.slice(0, (this.#output.columns || 80) - 1)}\x1b[K`);
      this.#drawn = true;
    } else if (Math.floor(share * 10) > this.#phase.tenth) {
      this.#phase.tenth = Math.floor(share * 10);
      this.#output.write(`${verb} ${source}${amount && `: ${amount}`}\n`);
    }
  }

  /** Takes the bar away, so that other text can be printed. */
  clear(): void {
    if (this.#drawn) this.#output.write("\r\x1b[K");
    this.#drawn = false;
  }

  #pace({ completed_bytes: completed, total_bytes: total }: Download): string {
    const seconds = (Date.now() - this.#phase.startedAt) / 1000;
    const speed = (completed - this.#phase.startedWith) / seconds;
    if (seconds < 1 || speed <= 0) return "";
    const left = total ? Math.ceil((total - completed) / speed) : 0;
    const remaining = left > 90 ? `, ${Math.round(left / 60)} min left` : left > 0 ? `, ${left} s left` : "";
    return `, ${formatBytes(speed)}/s${remaining}`;
  }
}
