/** A prefix that tells the kind, and 128 random bits. */
export function newId(prefix: string): string {
  return prefix + crypto.getRandomValues(new Uint8Array(16)).toHex();
}

export async function digest(text: string): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).toHex();
}
