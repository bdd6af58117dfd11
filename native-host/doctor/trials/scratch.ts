/** A Roost on a home of its own, so that a trial leaves nothing in the owner's. It shares only the models. */
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RoostClient } from "../../../client/index.ts";
import { RoostError } from "../../../contracts/errors.ts";
import { removeHostile } from "../../files/remove-hostile.ts";
import { readToken } from "../../home/index.ts";
import { type HomeLayout, homeLayout } from "../../home/layout.ts";
import { runningServer } from "../../home/lock.ts";
import { packageFile } from "../../installation.ts";
import { spawnTethered } from "../../processes/tether.ts";

export interface Scratch extends AsyncDisposable {
  client: RoostClient;
  url: string;
  home: HomeLayout;
  /** Beside the home. */
  folder: string;
}

/** Undefined if `find` has given nothing by then. */
export async function within<Found>(
  ms: number,
  find: () => Promise<Found | undefined> | Found | undefined,
): Promise<Found | undefined> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  return undefined;
}

export async function startScratch({ models }: HomeLayout, given: NodeJS.ProcessEnv): Promise<Scratch> {
  await using started = new AsyncDisposableStack();
  const folder = started.adopt(await mkdtemp(join(tmpdir(), "roost-doctor-")), removeHostile);
  const env = {
    ...given,
    ROOST_HOME: join(folder, "home"),
    ROOST_MODELS_DIR: models,
    ROOST_SECRET_STORE: "file",
    ROOST_DESKTOP: "0",
  };
  const args = [packageFile("dist", "roost.js"), "serve", "--port", "0", "--no-open", "--no-download"];
  const child = spawnTethered(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(child, "close");
  started.defer(async () => {
    child.kill("SIGTERM");
    await closed;
  });
  let complaint = "";
  child.stderr?.on("data", (text) => {
    complaint += text;
  });
  const home = homeLayout(env);
  await within(60_000, () => runningServer(home) ?? child.exitCode);
  const url = runningServer(home)?.url;
  if (!url) throw new RoostError("unavailable", `Roost did not start on an empty home. ${complaint.trim()}`);
  const running = started.move();
  return {
    client: new RoostClient(url, readToken(home)),
    url,
    home,
    folder,
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
