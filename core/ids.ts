/** A prefix that tells the kind, and 128 random bits. */
export function newId(prefix: string): string {
  return prefix + crypto.getRandomValues(new Uint8Array(16)).toHex();
}

export async function digest(text: string): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).toHex();
}

/** The same seed names the same chat, so a repeat finds the one that it made. */
export async function sessionIdFor(seed: string): Promise<string> {
  return `session_${(await digest(seed)).slice(0, 32)}`;
}
