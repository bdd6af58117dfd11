/** wrangler, and a deployment on this machine: `wrangler dev --env cloudflare` beside a libSQL server. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { spawnTethered } from "../../native-host/processes/tether.ts";
import { projectRoot, temporaryFolder } from "./folders.ts";
import { freePort } from "./ports.ts";

/** It has no account to sign in to, and is kept from all that it would fetch or report. */
export function spawnWrangler(args, env = {}) {
  const home = temporaryFolder();
  const offline = {
    ...{ PATH: process.env.PATH, HOME: home, XDG_CONFIG_HOME: home, NO_COLOR: "1" },
    ...{ WRANGLER_SEND_METRICS: "false", WRANGLER_SEND_ERROR_REPORTS: "false", DO_NOT_TRACK: "1" },
    // The banner is what asks for a newer version.
    ...{ WRANGLER_HIDE_BANNER: "true", WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true" },
    ...{ CLOUDFLARE_CF_FETCH_ENABLED: "false", X_LOCAL_EXPLORER: "false", X_LOCAL_OBSERVABILITY: "false" },
  };
  const program = join(projectRoot, "node_modules/wrangler/wrangler-dist/cli.js");
  const options = { cwd: projectRoot, env: { ...offline, ...env }, stdio: ["ignore", "pipe", "pipe"] };
  const child = spawnTethered(process.execPath, [program, ...args, "--env", "cloudflare"], options);
  const run = { child, output: "" };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      run.output += text;
    });
  }
  return run;
}

/**
 * Like the platform, it starts the worker again after a kill. With `tls`, both the worker and the host are reached by
 * https. `hostUrl` may put a relay in front of the host, and `entry` another module in the place of worker.ts.
 */
export async function startDeployment(hostToken, { tls, entry, hostUrl = (url) => url } = {}) {
  const [folder, databaseToken] = [temporaryFolder(), "a-token-of-the-database"];
  const databaseFile = join(folder, "shared.db");
  const server = spawn(process.execPath, [join(import.meta.dirname, "libsql-server.ts"), databaseFile, databaseToken]);
  const [database] = await once(createInterface({ input: server.stdout }), "line");
  const [port, hostPort, scheme] = [await freePort(), await freePort(), tls ? "https" : "http"];
  const url = `${scheme}://127.0.0.1:${port}`;
  const secrets = {
    ...{ HOST_URL: await hostUrl(`${scheme}://127.0.0.1:${hostPort}`), HOST_TOKEN: hostToken },
    ...{ DATABASE_URL: database, DATABASE_TOKEN: databaseToken },
  };
  const trust = tls && { NODE_EXTRA_CA_CERTS: tls.cert };
  const args = [
    ...(entry ? ["dev", entry] : ["dev"]),
    ...["--local", "--ip", "127.0.0.1", "--port", String(port), "--inspector-port", "0"],
    ...["--persist-to", folder, "--show-interactive-dev-session=false"],
    ...(tls ? ["--local-protocol", "https", "--https-cert-path", tls.cert, "--https-key-path", tls.key] : []),
  ];
  let [run, stopped] = [undefined, false];
  function start() {
    run = spawnWrangler(args, { ...secrets, ...trust });
    run.child.once("close", (_code, signal) => signal && !stopped && start());
  }
  start();
  const stop = () => {
    stopped = true;
    run.child.kill("SIGKILL");
    server.kill("SIGKILL");
  };
  return {
    url,
    database,
    databaseFile,
    hostPort,
    /** What `roost` needs to be its host. */
    args: [
      ...["host", "--worker", url, "--database", database, "--port", String(hostPort)],
      ...(tls ? ["--cert", tls.cert, "--key", tls.key] : []),
    ],
    env: { ROOST_DATABASE_TOKEN: databaseToken, ...trust },
    /** Takes the database down, or brings it back. */
    flipDatabase: () => server.kill("SIGUSR2"),
    pid: () => run.child.pid,
    output: () => run.output,
    isReady: () => run.output.includes("Ready on"),
    counts: async () =>
      (await fetch(`${database}/counts`, { headers: { authorization: `Bearer ${databaseToken}` } })).json(),
    stop,
  };
}
