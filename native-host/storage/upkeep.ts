/** Backing up and restoring a home on which no server runs. Nothing is migrated, and no work starts. */
import { closeSync, existsSync } from "node:fs";
import type { Upkeep } from "../../contracts/upkeep.ts";
import { makeBackup, requireMade } from "../backup/make.ts";
import { checkArchive, restore } from "../backup/restore.ts";
import { requireLocal } from "../deployment/record.ts";
import { diagnose } from "../doctor/index.ts";
import { readManifest } from "../home/format.ts";
import { takeHome } from "../home/index.ts";
import type { HomeLayout } from "../home/layout.ts";
import { openSecrets } from "../secrets/index.ts";
import { readKeyFile } from "../vault/key-file.ts";
import { holdKey, settle } from "../vault/open.ts";
import { unlock } from "../vault/unlock.ts";

export function openUpkeep(home: HomeLayout, env: NodeJS.ProcessEnv): Upkeep {
  async function holding<Result>(work: () => Promise<Result>): Promise<Result> {
    const lock = await takeHome(home);
    return work().finally(() => closeSync(lock));
  }
  return {
    async backUp({ path, secrets: wanted }, ask) {
      if (!existsSync(home.root)) return requireMade(home, null);
      return holding(async () => {
        requireLocal(home);
        const keys = readKeyFile(home);
        if (keys) {
          const key = await unlock(home.root, keys, ask);
          if (await settle(home, key, keys, {})) holdKey(home, key);
        }
        const homeId = readManifest(home)?.id ?? "";
        const secrets = wanted
          ? openSecrets({ file: home.secrets, homeId, useKeychain: false, conceal() {} })
          : undefined;
        return requireMade(home, await makeBackup(home, { kind: "manual", path, secrets }));
      });
    },
    check: checkArchive,
    restore: (file, ask) => holding(() => restore(home, file, ask)),
    diagnose: (options) => diagnose(home, env, options),
  };
}
