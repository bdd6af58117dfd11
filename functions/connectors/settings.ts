import type { ConnectorChange, ConnectorKind } from "../../contracts/connectors.ts";
import { invalidField, RoostError } from "../../contracts/errors.ts";
import type { Account } from "../../contracts/host/connectors.ts";
import { faultInSetting, type SettingValue } from "../../contracts/plugin-manifest.ts";
import { newId } from "../../core/ids.ts";
import type { Platform } from "../../platform/index.ts";
import type { ConnectorRow } from "./tables.ts";

export type Values = Record<string, SettingValue>;

export const secretOf = ({ revision }: Pick<ConnectorRow, "revision">): { name: string } => ({
  name: `connector/${revision}`,
});

/** All that the owner has given. After a restore without secrets, those are missing. */
export async function storedValues({ host }: Platform, row: ConnectorRow): Promise<Values> {
  return { ...row.settings, ...JSON.parse((row.secrets[0] && (await host.secrets.get(secretOf(row)))) || "{}") };
}

export function changedValues(kind: ConnectorKind, before: Values, given: ConnectorChange["settings"] = {}): Values {
  const values = { ...before };
  for (const [name, value] of Object.entries(given)) {
    const setting = kind.settings.find((one) => one.name === name);
    const names = kind.settings.map((one) => one.name).join(", ") || "none";
    if (!setting) throw invalidField(`settings.${name}`, `${kind.title} has no such setting. It has: ${names}.`);
    const fault = value !== null && value !== "" && faultInSetting(setting, value);
    if (fault) throw invalidField(`settings.${name}`, `${fault}.`);
    if (value === null || value === "") delete values[name];
    else values[name] = typeof value === "string" && setting.type !== "secret" ? value.trim() : value;
  }
  return values;
}

export function accountOf(id: string, kind: ConnectorKind, values: Values): Account {
  const settings: Values = {};
  for (const { name, label = name, required, default: usual } of kind.settings) {
    const value = values[name] ?? usual;
    if (value !== undefined) settings[name] = value;
    else if (required) {
      const message = `${id} needs its setting "${label}". Give it on the Connectors page, or as \`roost connectors kinds ${id}\` shows.`;
      throw new RoostError("invalid_request", message, { param: `settings.${name}` });
    }
  }
  return { id, kind: kind.kind, settings };
}

/** Stores the secrets, and resolves with the row's part. */
export async function keepValues(
  { host }: Platform,
  kind: ConnectorKind,
  values: Values,
): Promise<Pick<ConnectorRow, "settings" | "secrets" | "revision">> {
  const isSecret = (name: string): boolean => kind.settings.some((one) => one.name === name && one.type === "secret");
  const { secret = [], plain = [] } = Object.groupBy(Object.entries(values), ([name]) =>
    isSecret(name) ? "secret" : "plain",
  );
  const revision = newId("");
  if (secret[0])
    await host.secrets.set({ ...secretOf({ revision }), value: JSON.stringify(Object.fromEntries(secret)) });
  return { settings: Object.fromEntries(plain), secrets: secret.map(([name]) => name), revision };
}
