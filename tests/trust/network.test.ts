/** Whatever listens beyond loopback here does so in a network namespace of its own, which has no way in or out. */
import { execFile, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { projectRoot } from "../support/folders.ts";
import { eventually, newHome, runRoost, spawnRoost } from "../support/roost.ts";
import { bearer } from "./client.ts";

const address = "192.0.2.7";
const setUp = `PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && ip link add far type veth && ip link set far up && ip link set veth0 up && ip address add ${address}/32 dev far && exec "$@"`;
const isolate = ["unshare", "--map-root-user", "--net", "sh", "-c", setUp, "sh"];
const roost = [process.execPath, join(projectRoot, "bin/roost.js")];
const canIsolate = spawnSync(isolate[0], [...isolate.slice(1), "true"]).status === 0;

const askAll = `
  const { ask } = await import(${JSON.stringify(join(import.meta.dirname, "client.ts"))});
  const answers = await Promise.all(JSON.parse(process.argv[1]).map((request) => ask(...request)));
  console.log(JSON.stringify(answers.map(({ status }) => status)));`;

describe.skipIf(!canIsolate)("on a network", () => {
  const home = newHome();
  const serve = (host, where = home) =>
    spawnRoost(["serve", "--host", host, "--port", "0", "--no-open", "--no-download"], {
      home: where,
      command: [...isolate, ...roost],
    });
  let key: string;
  beforeAll(async () => {
    key = (await runRoost(["keys", "create", "laptop"], { home })).stdout.trim();
  });

  test("Roost refuses to start without a key, or on an address that is not this machine's", async () => {
    const refusal = (words) => ({ code: 1, stderr: expect.stringContaining(words) });
    expect(await serve("0.0.0.0", newHome()).finished).toMatchObject(refusal("roost keys create"));
    expect(await serve("192.0.2.8").finished).toMatchObject(refusal("cannot listen on 192.0.2.8"));
    expect((await serve("study.example").finished).code).toBe(2);
  });

  test.each([address, "0.0.0.0", "::"])(
    "with --host %s, only the peer's address makes a caller local",
    async (host) => {
      const { child, output, finished } = serve(host);
      await eventually(() => output.stdout.includes("is running at") || child.exitCode !== null);
      expect(child.exitCode, output.stderr).toBeNull();
      const { url, pid } = JSON.parse(readFileSync(join(home, "server.json"), "utf8"));
      const inside = ["--target", String(pid), "--user", "--net", "--preserve-credentials"];
      const run = async (...command) =>
        (await promisify(execFile)("nsenter", [...inside, ...command], { env: { ...process.env, ROOST_HOME: home } }))
          .stdout;
      const outside = url.replace("127.0.0.1", address);
      const link = new URL(await run(...roost, "ui", "--phone", "--print", "--origin", outside));
      const cases = [
        [303, link.origin, link.pathname + link.search, {}],
        [200, url, "/v1/models", {}],
        [401, outside, "/v1/models", {}],
        [401, outside, "/health", {}],
        [401, outside, "/ui/", {}],
        [401, outside, "/v1/models", { host: "localhost", ...bearer("placeholder") }],
        [401, outside, "/v1/models", { host: "127.0.0.1", "cf-connecting-ip": "127.0.0.1" }],
        [200, outside, "/v1/models", bearer(key)],
        [200, outside, "/health", { "x-api-key": key }],
        [403, outside, "/providers", bearer(key)],
        [403, outside, "/v1/models", { host: "other.example", ...bearer(key) }],
        [403, outside, "/v1/models", { origin: "https://other.example", ...bearer(key) }],
      ];
      const requests = JSON.stringify(cases.map(([, base, path, headers]) => [base, "GET", path, headers]));
      const statuses = JSON.parse(await run(process.execPath, "--input-type=module", "-e", askAll, requests));
      expect(statuses).toEqual(cases.map(([status]) => status));
      expect(await run(...roost, "keys", "list")).toContain("laptop");
      child.kill();
      await finished;
    },
  );
});
