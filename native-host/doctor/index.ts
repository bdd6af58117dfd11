import type { Finding } from "../../contracts/upkeep.ts";
import type { HomeLayout } from "../home/layout.ts";
import { runChecks } from "./check.ts";
import { computerChecks } from "./computer.ts";
import { backupChecks, dataChecks } from "./data.ts";
import { desktopChecks } from "./desktop.ts";
import { deviceChecks } from "./devices.ts";
import { installChecks } from "./install.ts";
import { serverChecks } from "./server.ts";

/** It needs no server and takes no lock, so it works where Roost will not start. */
export async function diagnose(
  home: HomeLayout,
  env: NodeJS.ProcessEnv,
  { setAside, full }: { setAside?: boolean; full?: boolean },
): Promise<Finding[]> {
  const areas = await Promise.all([
    runChecks("install", installChecks),
    runChecks("server", serverChecks(home, env)),
    runChecks("data", dataChecks(home, setAside)),
    runChecks("backups", backupChecks(home)),
    runChecks("devices", deviceChecks(env)),
    runChecks("devices", computerChecks(home, env)),
    runChecks("devices", desktopChecks(home)),
  ]);
  return [...areas.flat(), ...(full ? await (await import("./trials/index.ts")).runTrials(home, env) : [])];
}
