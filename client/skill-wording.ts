import { plural } from "../contracts/plural.ts";
import type { SkillCandidate } from "../contracts/skills.ts";

const effects = { add: "New", replace: "Replaces the one you have", none: "Already installed" };

/** What installing a skill of a preview would bring. */
export function describeCandidate({ effect, files, tokens, scripts }: SkillCandidate): string {
  const more = scripts.length > 3 ? ` and ${scripts.length - 3} more` : "";
  const programs = scripts[0] ? [`scripts: ${scripts.slice(0, 3).join(", ")}${more}`] : [];
  return [effects[effect], plural(files, "file"), plural(tokens, "token"), ...programs].join(" · ");
}
