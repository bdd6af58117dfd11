import { createHash, X509Certificate } from "node:crypto";
import type { SecureContextOptions } from "node:tls";
import type { Host } from "../../contracts/host/index.ts";

export interface Identity {
  /** No authority vouches for a peer, so the usual check is off, and each end compares fingerprints instead. */
  tls: SecureContextOptions & { rejectUnauthorized: false };
  fingerprint: string;
}

const secret = { name: "peers/identity" };

export const fingerprintOf = ({ raw }: X509Certificate): string => createHash("sha256").update(raw).digest("base64url");

export async function loadIdentity(secrets: Host["secrets"]): Promise<Identity> {
  let value = await secrets.get(secret);
  if (!value) {
    value = JSON.stringify(await (await import("./certificate.ts")).newCertificate());
    await secrets.set({ ...secret, value });
  }
  const { key, cert } = JSON.parse(value) as { key: string; cert: string };
  return {
    tls: { key, cert, minVersion: "TLSv1.3", rejectUnauthorized: false },
    fingerprint: fingerprintOf(new X509Certificate(cert)),
  };
}
