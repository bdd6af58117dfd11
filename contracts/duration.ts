/** Lengths of time as people write them. */
const units: [name: string, seconds: number, spellings: RegExp][] = [
  ["week", 604_800, /^w(ks?|eeks?)?$/],
  ["day", 86_400, /^d(ays?)?$/],
  ["hour", 3600, /^h(rs?|ours?)?$/],
  ["minute", 60, /^m(ins?|inutes?)?$/],
  ["second", 1, /^s(ecs?|econds?)?$/],
];

/** In seconds: "90", "1h30m", "2 days", "an hour" or ISO 8601's "PT15M". Months vary, and so are not understood. */
export function parseDuration(written: string): number | undefined {
  const text = written.trim().toLowerCase();
  if (/^\d+$/.test(text)) return Number(text);
  const iso = /^p([\d.wd]*)t?(?<=t|[wd]$)([\d.hms]*)$/.exec(text);
  const plain = iso ? `${iso[1]}${iso[2]}` : text.replace(/^(every|in) /, "").replace(/^(an? )?(?=[a-z]{3})/, "1 ");
  const part = /(\d+(?:\.\d+)?) ?([a-z]+)(?:, ?| and | )?/gy;
  const parts = [...plain.matchAll(part)];
  if (!parts[0] || parts.map(([all]) => all).join("") !== plain) return undefined;
  const lengths = parts.map(
    ([, count, unit = ""]) => Number(count) * (units.find(([, , is]) => is.test(unit))?.[1] ?? Number.NaN),
  );
  const total = Math.round(1000 * lengths.reduce((sum, length) => sum + length)) / 1000;
  return Number.isNaN(total) ? undefined : total;
}

export function describeDuration(seconds: number): string {
  let rest = seconds;
  const parts = units.flatMap(([name, length]) => {
    const count = Math.floor(rest / length);
    rest -= count * length;
    return count > 0 ? `${count} ${name}${count > 1 ? "s" : ""}` : [];
  });
  return parts.join(" ") || "0 seconds";
}
