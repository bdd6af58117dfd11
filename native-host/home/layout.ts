import { homedir } from "node:os";
import { join, resolve } from "node:path";

export type HomeLayout = Record<
  "root" | "manifest" | "lock" | "token" | "server" | "database" | "objects" | "secrets" | "logs" | "models",
  string
>;

export function expandPath(path: string): string {
  return resolve(path.replace(/^~(?=$|\/)/, () => homedir()));
}

export function homeLayout(env: NodeJS.ProcessEnv): HomeLayout {
  const root = expandPath(env.ROOST_HOME || "~/.roost");
  return {
    root,
    manifest: join(root, "home.json"),
    lock: join(root, "lock"),
    token: join(root, "token"),
    server: join(root, "server.json"),
    database: join(root, "roost.db"),
    objects: join(root, "objects"),
    secrets: join(root, "secrets.json"),
    logs: join(root, "logs"),
    models: expandPath(env.ROOST_MODELS_DIR || join(root, "models")),
  };
}
