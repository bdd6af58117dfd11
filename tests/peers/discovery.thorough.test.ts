/** Every machine here is a network namespace with no way out, so no multicast reaches a real network. */
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { recordsOf } from "../../native-host/peers/discovery/records.ts";
import { projectRoot } from "../support/folders.ts";
import { runRoost, startRoost } from "../support/roost.ts";

const isolate = ["unshare", "--map-root-user", "--net"];
const canIsolate = spawnSync(isolate[0], [...isolate.slice(1), "true"]).status === 0;
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
const holders = [];
afterAll(() => holders.map((holder) => holder.kill()));

async function namespace(maker) {
  const holder = spawn(maker[0], [...maker.slice(1), "sh", "-c", "ip link set lo up && echo && exec cat"], { env });
  holders.push(holder);
  await once(holder.stdout, "data");
  const enter = ["nsenter", "--target", String(holder.pid), "--user", "--net", "--preserve-credentials"];
  const run = (...command) => promisify(execFile)(enter[0], [...enter.slice(1), ...command], { env, cwd: projectRoot });
  return { pid: holder.pid, enter, run };
}

async function machineIn(space, name) {
  const command = [...space.enter, process.execPath, join(projectRoot, "bin/roost.js")];
  const { home } = await startRoost({ command });
  const cli = (...args) => runRoost(args, { home, command });
  async function json(...args) {
    const { code, stdout, stderr } = await cli(...args, "--json");
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  return { ...space, cli, json, key: (await json("peers", "name", name)).key };
}

/** A stranger, who asks for Roosts and prints the packets that come back. With records, it answers with those. */
const stranger = `
  const [address, records] = JSON.parse(process.argv[1]);
  const mdns = require("multicast-dns")({ interface: address, bind: "224.0.0.251" });
  if (records) {
    mdns.on("query", () => mdns.respond(records)).on("ready", () => console.log());
  } else {
    mdns.on("response", (packet, from) => console.log(JSON.stringify([...packet.answers, ...packet.additionals])));
    mdns.query("_roost._tcp.local", "PTR");
    setTimeout(process.exit, 1500);
  }`;

describe.skipIf(!canIsolate)("between two machines that share two networks", () => {
  let laptop: Awaited<ReturnType<typeof machineIn>>;
  let station: typeof laptop;
  const heardOn = async (address) =>
    (await laptop.run(process.execPath, "-e", stranger, JSON.stringify([address]))).stdout;
  const nearby = async () => (await laptop.json("peers", "nearby")).data;

  beforeAll(async () => {
    const here = await namespace(isolate);
    const there = await namespace([...here.enter, "unshare", "--net"]);
    for (const [link, net] of Object.entries({ home: "192.168.7", cafe: "192.168.8" })) {
      await here.run("ip", "link", "add", link, "type", "veth", "peer", "name", link, "netns", String(there.pid));
      for (const [at, side] of [here, there].entries())
        await side.run("sh", "-c", `ip address add ${net}.${at + 1}/24 dev ${link} && ip link set ${link} up`);
    }
    [laptop, station] = await Promise.all([machineIn(here, "laptop"), machineIn(there, "station")]);
    await station.json("peers", "listen", "192.168.7.2");
  }, 120_000);

  test("until it is turned on, nothing is asked and nothing is answered", async () => {
    expect((await laptop.cli("peers", "nearby")).stderr).toContain("roost peers discovery on");
    expect(await heardOn("192.168.7.1")).toBe("");
  });

  test("a machine tells only its named address, only on that network, and on the record", async () => {
    await Promise.all([laptop, station].map((machine) => machine.json("peers", "discovery", "on")));
    expect(await nearby()).toEqual([{ address: "192.168.7.2:1340", key_prefix: station.key.slice(0, 16), peer: null }]);
    const said = await heardOn("192.168.7.1");
    expect(JSON.parse(said).map(({ type }) => type)).toEqual(["PTR", "SRV", "TXT", "A"]);
    expect(said).not.toMatch(/station|192\.168\.8/);
    expect(await heardOn("192.168.8.1")).toBe("");
    expect(JSON.stringify(await laptop.json("activity"))).toContain("search from 192.168.7.1");
    expect(JSON.stringify(await station.json("activity"))).toContain("answer with 192.168.7.2:1340");
    expect((await station.json("peers")).data).toEqual([]);
  });

  test("a peer that has moved is found by its key, and a false claim to that key is not kept", async () => {
    await laptop.json("peers", "pair", (await station.json("peers", "invite")).code, "--no-wait");
    await station.json("peers", "approve", "laptop");
    expect((await laptop.json("peers", "show", "station")).state).toBe("paired");
    await station.json("peers", "listen", "192.168.8.2:2000");

    // At the first, another Roost listens. The second is on no network of these machines.
    await laptop.json("peers", "listen", "192.168.7.1:3000");
    const claims = ["192.168.7.1:3000", "127.0.0.1:3001"].flatMap((address) => recordsOf(station.key, address));
    const script = [process.execPath, "-e", stranger, JSON.stringify(["192.168.7.2", claims])];
    const liar = spawn(station.enter[0], [...station.enter.slice(1), ...script], { cwd: projectRoot });
    holders.push(liar);
    await once(liar.stdout, "data");
    expect((await nearby()).map(({ address }) => address)).toEqual(["192.168.7.1:3000", "192.168.8.2:2000"]);
    expect(await laptop.json("peers", "show", "station")).toMatchObject({
      addresses: ["192.168.8.2:2000", "192.168.7.2:1340"],
      error: null,
    });
    liar.kill();
    await laptop.json("peers", "listen");
  });

  test("local-only mode stops searches and answers, and so does turning it off", async () => {
    expect(await heardOn("192.168.8.1")).not.toBe("");
    await Promise.all([laptop, station].map((machine) => machine.json("local-only", "on")));
    expect((await laptop.cli("peers", "nearby")).stderr).toMatch(/local.only/i);
    expect(await heardOn("192.168.8.1")).toBe("");
    await station.json("peers", "discovery", "off");
    await station.json("local-only", "off");
    expect(await heardOn("192.168.8.1")).toBe("");
  });
});
