/** A provider's state for a block of reasoning, as the one opaque string that a dialect has room for. */
import { type ProviderData, providerData } from "../../../contracts/model-port.ts";

const mark = "roost:";

export function seal(data: ProviderData): string {
  return mark + new TextEncoder().encode(JSON.stringify(data ?? null)).toBase64();
}

/** A string that Roost did not make came from the dialect's own vendor, in a chat that began there. */
export function unseal(text: string | undefined, fromVendor: (text: string) => ProviderData): ProviderData {
  if (!text) return undefined;
  if (!text.startsWith(mark)) return fromVendor(text);
  try {
    return providerData.parse(JSON.parse(new TextDecoder().decode(Uint8Array.fromBase64(text.slice(mark.length)))));
  } catch {
    return undefined;
  }
}
