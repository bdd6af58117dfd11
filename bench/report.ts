/** Tokens a second in each round, for each server in turn. */
export type Row = { name: string; samples: number[][] };

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}

/** A Markdown table of medians and ranges, with the first server's ratio to each of the others. */
export function formatTable(servers: string[], rows: Row[]): string {
  const head = ["Tokens/s, median (range)", ...servers, ...servers.slice(1).map((peer) => `Ratio to ${peer}`)];
  const body = rows.map(({ name, samples }) => {
    const [own = 0, ...peers] = samples.map(median);
    const figures = samples.map(
      (values) => `${median(values).toFixed(1)} (${Math.min(...values).toFixed(1)}–${Math.max(...values).toFixed(1)})`,
    );
    return [name, ...figures, ...peers.map((peer) => (own / peer).toFixed(2))];
  });
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column]?.length ?? 0)));
  return [head, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
