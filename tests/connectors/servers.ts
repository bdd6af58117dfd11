/** What real servers on loopback need. They end with the test file. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { freePort } from "../support/ports.ts";

export const password = "s3cret p@ss/word";

export const stops = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));

/** No server runs as root. */
export const owner = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

export async function prepare() {
  const folder = temporaryFolder();
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  if (owner.uid) for (const name of ["", ...readdirSync(folder)]) chownSync(join(folder, name), owner.uid, owner.gid);
  return { folder, port: await freePort(), cert: join(folder, "cert.pem"), key: join(folder, "key.pem") };
}

export function serve(program, args, cwd, signal) {
  const child = spawn(program, args, { ...owner, cwd, stdio: "ignore" });
  const ended = once(child, "exit");
  stops.push(() => child.kill(signal) && ended);
}
