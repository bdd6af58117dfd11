import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { readRepository } from "./repository.ts";
import { joinContents, readIfSound, type Store } from "./store.ts";
import { filesUnder, namesIn } from "./walk.ts";

const settings = z.object({ downloadsFolder: z.string().min(1) });

/** LM Studio's models folder: `PUBLISHER/NAME/FILE`. */
export const lmStudio: Store = {
  program: "lmstudio",
  async folders(home, env) {
    const pointed = (await readFile(join(home, ".lmstudio-home-pointer"), "utf8").catch(() => "")).trim();
    const older = join(home, ".cache/lm-studio");
    const root = pointed || (existsSync(older) ? older : join(home, ".lmstudio"));
    const appData =
      process.platform === "darwin"
        ? join(home, "Library/Application Support")
        : env.XDG_CONFIG_HOME || join(home, ".config");
    const chosen =
      (await readIfSound(join(root, "settings.json"), settings)) ??
      (await readIfSound(join(appData, "LM Studio/settings.json"), settings));
    return [chosen?.downloadsFolder ?? join(root, "models")];
  },
  async read(root) {
    const byPublisher = (await namesIn(root)).map(async (publisher) =>
      (await namesIn(join(root, publisher))).map((name) => `${publisher}/${name}`),
    );
    const copies = (await Promise.all(byPublisher)).flat().map(async (repository) => {
      const folder = join(root, repository);
      return readRepository({ repository, folder, files: await filesUnder(folder, 1) });
    });
    return joinContents(await Promise.all(copies));
  },
};
