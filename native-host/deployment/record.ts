/** What a home keeps about its deployment. */
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { RoostError } from "../../contracts/errors.ts";
import { type HomeLayout, makeHomeFolder } from "../home/layout.ts";

const record = z.object({
  worker: z.url(),
  database: z.url(),
  /** Until then the home's own stores are the real ones, and what the deployment holds is a part of a copy. */
  moved: z.boolean(),
});
export type DeploymentRecord = z.infer<typeof record>;

export const readDeployment = (home: HomeLayout): DeploymentRecord | undefined =>
  existsSync(home.deployment) ? record.parse(JSON.parse(readFileSync(home.deployment, "utf8"))) : undefined;

export const writeDeployment = (home: HomeLayout, kept: DeploymentRecord): void =>
  writeFileAtomic.sync(home.deployment, JSON.stringify(kept), { mode: 0o600 });

/** A server of its own would start on empty stores, and fork the activity log. */
export function requireLocal(home: HomeLayout): void {
  const kept = readDeployment(home);
  if (!kept?.moved) return;
  throw new RoostError(
    "conflict",
    `This home's chats and tables are at ${kept.worker}. Start its host with \`roost host\`. To bring them back, run \`roost backup\` while it runs, then \`roost restore\`.`,
  );
}

/** What the deployment shows the host. */
export function hostToken(home: HomeLayout): string {
  makeHomeFolder(home);
  const kept = existsSync(home.hostToken) ? readFileSync(home.hostToken, "utf8").trim() : "";
  if (/^[\da-f]{64}$/.test(kept)) return kept;
  const made = randomBytes(32).toString("hex");
  writeFileAtomic.sync(home.hostToken, made, { mode: 0o600 });
  return made;
}
