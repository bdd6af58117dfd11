import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import type { Service } from "../../contracts/service.ts";
import { ifMissing, store } from "../files/disk.ts";
import { type HomeLayout, homeLayout } from "../home/layout.ts";
import { packageFile } from "../installation.ts";
import { launchd } from "./launchd.ts";
import { systemd } from "./systemd.ts";

/** A service gets none of the shell's variables, and agents' commands need its PATH. No token is written to its file. */
const handedOn = /^(PATH|LANG|TZ|ROOST_(?!PORT$)(?!.*(KEY|TOKEN|HANDOVER|PASSPHRASE$)).*)$/;

export function openService(home: HomeLayout): Service {
  const isUsual = home.root === homeLayout({}).root;
  const stem = isUsual ? "roost" : `roost-${createHash("sha256").update(home.root).digest("hex").slice(0, 8)}`;
  const system = (process.platform === "darwin" ? launchd : systemd)(stem);
  const { manager, name, file, logs } = system;

  function definition(args: string[]): string {
    const variables = Object.entries(process.env).filter(([name, value]) => value && handedOn.test(name));
    const folders = { ROOST_HOME: home.root, ROOST_MODELS_DIR: home.models };
    const environment = { ...(Object.fromEntries(variables) as Record<string, string>), ...folders };
    return system.definition({ command: [process.execPath, packageFile("bin", "roost.js"), ...args], environment });
  }

  return {
    definition,
    async install(args, start) {
      const before = await readFile(file).catch(ifMissing);
      await store(file, definition(args));
      try {
        await system.enable(start);
      } catch (error) {
        await (before ? store(file, before) : rm(file));
        const way = `It needs ${manager} and a login session. Elsewhere, have your init system run \`roost serve --no-open\`.`;
        throw new RoostError("unavailable", `The service was not installed. ${toRoostError(error).message} ${way}`);
      }
    },
    restart: () => system.enable(true),
    async uninstall() {
      await system.disable();
      await rm(file);
    },
    status: async () => ({ manager, name, file, logs, installed: existsSync(file), running: await system.isRunning() }),
  };
}
