import { existsSync, readFileSync } from "node:fs";
import type { Logger } from "pino";
import writeFileAtomic from "write-file-atomic";
import { defaultEngineConfiguration, type EngineConfiguration, engineConfiguration } from "../../contracts/system.ts";

export function readConfiguration(file: string, log: Logger): EngineConfiguration {
  try {
    const stored = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    return engineConfiguration.parse({ ...defaultEngineConfiguration, ...stored });
  } catch (error) {
    log.warn({ file, err: error }, "the engine's settings cannot be read, so the defaults are used");
    return defaultEngineConfiguration;
  }
}

export function changeConfiguration(
  file: string,
  current: EngineConfiguration,
  change: Partial<EngineConfiguration>,
): EngineConfiguration {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  const changed = { ...current, ...Object.fromEntries(given) };
  writeFileAtomic.sync(file, JSON.stringify(changed), { mode: 0o600 });
  return changed;
}
