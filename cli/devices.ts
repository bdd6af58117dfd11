import type { Command } from "commander";
import type { RoostClient } from "../client/index.ts";
import { isEncrypted, type NewDevice, plainHttpWarning, deviceRoutes as routes } from "../contracts/devices.ts";
import type { Machine } from "./machine.ts";
import { idOf } from "./names.ts";
import { columns, localTime, type Output, oneLine } from "./output.ts";
import { qrCodeOf } from "./qr-code.ts";
import { subcommandsOf } from "./subcommands.ts";

export async function showPhoneCode(
  client: RoostClient,
  { name, origin, json, print }: Partial<NewDevice> & Output & { print?: boolean },
): Promise<void> {
  const code = await client.call(routes.code, { body: { name, origin } });
  if (json || print) console.log(json ? JSON.stringify(code) : code.url);
  else {
    const others = (await client.call(routes.origins, {})).data.filter((one) => one !== new URL(code.url).origin);
    console.log(`${qrCodeOf(code.url)}Open this once, before ${localTime(code.expires_at)}. It signs in as you.`);
    console.log(`  ${code.url}`);
    if (others[0]) console.log(`If the phone cannot reach that, give --origin one of: ${others.join(", ")}`);
  }
  if (!isEncrypted(code.url)) console.error(plainHttpWarning);
}

export function addDeviceCommands(program: Command, machine: Machine): void {
  const devices = program.command("devices").description("list and sign out the phones that are signed in");
  const { add, tell } = subcommandsOf(devices, machine);
  add("list", "list them, and when each was last used", { isDefault: true })
    .alias("ls")
    .action((output: Output) =>
      tell(output, async (client) => {
        const value = await client.call(routes.list, {});
        const rows = value.data.map((one) => [one.id, one.name, one.origin, localTime(one.last_used_at)]);
        const none = "No device is signed in. `roost ui --phone` signs one in.";
        return { value, text: rows[0] ? columns([["ID", "NAME", "AT", "LAST USED"], ...rows]) : none };
      }),
    );
  add("sign-out", "sign one out at once")
    .argument("<device>", "its id or name")
    .action((given: string, output: Output) =>
      tell(output, async (client) => {
        const id = idOf((await client.call(routes.list, {})).data, given, "devices");
        return { value: await client.call(routes.signOut, { params: { id } }), text: `Signed out ${oneLine(given)}.` };
      }),
    );
}
