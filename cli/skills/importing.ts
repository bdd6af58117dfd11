import type { RoostClient } from "../../client/index.ts";
import { describeCandidate } from "../../client/skill-wording.ts";
import { RoostError } from "../../contracts/errors.ts";
import { plural } from "../../contracts/plural.ts";
import { skillRoutes as routes, type SkillPreview, slugOf } from "../../contracts/skills.ts";
import { confirm, yesOption } from "../confirm.ts";
import { columns, type Output, oneLine, printable, type Told } from "../output.ts";
import { sourceOf } from "../package-source.ts";
import type { Subcommands } from "../subcommands.ts";

interface Options extends Output {
  skill?: string[];
  replace?: boolean;
  preview?: boolean;
  yes?: boolean;
}

function describePreview({ skills, skipped }: SkillPreview): string {
  const each = skills.map((one) => {
    const notes = one.problem
      ? [`Cannot be installed: ${one.problem}`]
      : [
          oneLine(one.description, 200),
          describeCandidate(one),
          ...[...one.errors, ...one.warnings].map((line) => `! ${line}`),
        ];
    return [one.problem ? one.path : one.name, ...notes.map((line) => `  ${line}`)].join("\n");
  });
  return [...each, ...skipped].join("\n");
}

async function importFrom(client: RoostClient, source: string, options: Options): Promise<Told> {
  const [name, another] = options.skill ?? [];
  const whole = await client.call(routes.preview, { body: { source, name: another ? undefined : name } });
  const params = { id: whole.id };
  try {
    const wanted = another ? options.skill?.map(slugOf) : undefined;
    const preview = { ...whole, skills: whole.skills.filter((one) => wanted?.includes(one.name) ?? true) };
    if (options.preview) return { value: preview, text: describePreview(preview) };
    console.error(printable(describePreview(preview)));
    const absent = wanted?.find((one) => !whole.skills.some(({ name }) => name === one));
    if (absent) throw new RoostError("not_found", `It has no skill "${absent}". Add --preview to see what it has.`);
    const fresh = preview.skills.filter(({ problem, effect }) => !problem && effect !== "none");
    const clash = !options.replace && fresh.find(({ effect }) => effect === "replace");
    if (clash)
      throw new RoostError("conflict", `You have another ${clash.name}. Add --replace, or choose with --skill.`);
    if (!fresh[0]) return { value: { data: [] }, text: "There is nothing new to install." };
    if (!options.yes) await confirm(`Install ${plural(fresh.length, "skill")}?`, "Nothing was installed");
    const body = { names: fresh.map((one) => one.name), replace: options.replace };
    const value = await client.call(routes.install, { params, body });
    return { value, text: `Installed ${value.data.map((one) => `/${one.name}`).join(", ")}.` };
  } finally {
    await client.call(routes.discard, { params });
  }
}

export function addImportCommands({ add, tell }: Subcommands): void {
  add("import", "show the skills in a file, a folder or a repository, and install them")
    .alias("add")
    .argument("<source>", "a .md, .json, .zip or .skill file, a folder, a web address, or owner/repo[/path][@ref]")
    .option("-s, --skill <name...>", "only these")
    .option("--replace", "let them replace skills of the same names")
    .option("--preview", "only show them")
    .option(...yesOption)
    .action((source: string, options: Options) =>
      tell(options, (client) => importFrom(client, sourceOf(source), options)),
    );

  add("update", "import a skill again from where it came; edits to it are lost")
    .argument("<skill>")
    .option("--preview", "only show it")
    .option(...yesOption)
    .action((id: string, options: Options) =>
      tell(options, async (client) => {
        const { name, origin } = await client.call(routes.show, { params: { id } });
        if (!origin) throw new RoostError("conflict", `${name} has no source. Import its new version with --replace.`);
        return importFrom(client, origin, { ...options, skill: [name], replace: true });
      }),
    );

  add("search", "search skills.sh, a public directory; the words are sent to it")
    .argument("<words...>")
    .action((words: string[], output: Output) =>
      tell(output, async (client) => {
        const value = await client.call(routes.search, { query: { q: words.join(" ") } });
        const rows = value.data.map(({ name, source, installs }) => [oneLine(name), source, installs.toLocaleString()]);
        const table = columns([["NAME", "SOURCE", "INSTALLS"], ...rows]);
        const way = "Look at one with `roost skills import SOURCE --skill NAME`.";
        return { value, text: rows[0] ? `${table}\n${way}` : "Nothing was found. Try fewer words." };
      }),
    );
}
