import { setTimeout as sleep } from "node:timers/promises";
import { Argument, type Command } from "commander";
import type { RoostClient } from "../client/index.ts";
import { describeGrant, peerModelIds, peerState } from "../client/peer-wording.ts";
import { agentRoutes } from "../contracts/agents.ts";
import { RoostError } from "../contracts/errors.ts";
import {
  type Grant,
  type Pairing,
  type Peer,
  peerBackend,
  peerRoutes as routes,
  shortKey,
} from "../contracts/peers.ts";
import type { Machine } from "./machine.ts";
import { findAgent } from "./names.ts";
import { columns, localTime, type Output, oneLine, type Told } from "./output.ts";
import { qrCodeOf } from "./qr-code.ts";
import { gather, subcommandsOf } from "./subcommands.ts";

type Options = Output & Partial<Grant> & { name?: string; address?: string; wait?: boolean };

const withGrantOptions = (command: Command): Command =>
  command
    .option("--models", "let it run your local models")
    .option("--run <agent>", "let it set this agent to work on the files in its folder; repeatable", gather)
    .option("--message <agent>", "let it only talk to this agent; repeatable", gather)
    .option("--memory", "it is your own machine, so those agents recall what they know of you")
    .option("--name <name>", "what to call it here");

/** An empty agent clears its list. */
async function grantOf(client: RoostClient, { models, run, message, memory }: Options): Promise<Partial<Grant>> {
  const ids = (names?: string[]): Promise<string[]> | undefined =>
    names && Promise.all(names.filter(Boolean).map(async (name) => (await findAgent(client, name)).id));
  return { models, run: await ids(run), message: await ids(message), memory };
}

async function agentNames(client: RoostClient): Promise<(id: string) => string> {
  const { data } = await client.call(agentRoutes.list, {});
  return (id) => data.find((agent) => agent.id === id)?.name ?? id;
}

async function shown(client: RoostClient, peer: Peer): Promise<Told> {
  const { name, key, addresses, offer, error } = peer;
  const rows = [
    [name, peerState(peer)],
    ["Key", shortKey(key)],
    ["Address", addresses.join(", ") || "none, so it cannot be called"],
    ["Error", error ?? ""],
    ["It may", describeGrant(peer.grant, await agentNames(client))],
    ...peerModelIds(name, offer).map((id) => ["Model", id]),
    ...offer.agents.map((agent) => ["Agent", `${peerBackend(name, agent.id)} (${agent.name}, to ${agent.may})`]),
  ];
  return {
    value: peer,
    text: columns(rows.filter(([, value]) => value).map((row) => row.map((cell) => oneLine(cell)))),
  };
}

function describeSelf({ name, key, listening, discovery }: Pairing): string {
  const where = listening.map(({ address, error }) => (error ? `${address} (${error})` : address)).join(", ");
  return `This machine is ${name}, with the key ${shortKey(key)}. It listens for peers on ${where || "no address"}.${discovery ? " Discovery is on." : ""}`;
}

async function approved(client: RoostClient, peer: Peer): Promise<Peer> {
  const until = Date.now() + 600_000;
  let now = peer;
  while (now.state === "asked" && Date.now() < until)
    now = await sleep(500).then(() => client.call(routes.show, { params: peer }));
  if (now.state === "paired") return now;
  throw new RoostError(
    "forbidden",
    `${peer.name} declined, or did not approve within ten minutes. Ask again with a new code.`,
  );
}

export function addPeerCommands(program: Command, machine: Machine): void {
  const peers = program
    .command("peers")
    .description("pair with another Roost, to use its models and agents")
    .addHelpText(
      "after",
      "\nExample:\n  there: roost peers listen 100.64.0.3 && roost peers invite\n  here:  roost peers pair CODE\n  there: roost peers approve laptop --models",
    );
  const { add, tell } = subcommandsOf(peers, machine);
  const onOne = (
    name: string,
    description: string,
    work: (client: RoostClient, params: { id: string }, options: Options) => Promise<Told>,
  ): Command =>
    add(name, description)
      .argument("<peer>", "its name")
      .action((id: string, options: Options) => tell(options, (client) => work(client, { id }, options)));

  add("list", "list the peers", { isDefault: true })
    .alias("ls")
    .action((output: Output) =>
      tell(output, async (client) => {
        const [value, self, nameOf] = await Promise.all([
          client.call(routes.list, {}),
          client.call(routes.pairing, {}),
          agentNames(client),
        ]);
        const rows = value.data.map((peer) => [
          peer.name,
          shortKey(peer.key),
          peerState(peer),
          oneLine(describeGrant(peer.grant, nameOf)),
        ]);
        const table = rows[0] ? columns([["NAME", "KEY", "STATE", "IT MAY"], ...rows]) : "It has no peers.";
        return { value, text: `${describeSelf(self)}\n${table}` };
      }),
    );

  add("listen", "name the addresses on which peers may call; with none, listen nowhere")
    .argument("[addresses...]", "this machine's own, such as a tailnet's, with a port unless it is 1340")
    .action((listen: string[], output: Output) =>
      tell(output, (client) =>
        client.call(routes.configure, { body: { listen } }).then((value) => ({ value, text: describeSelf(value) })),
      ),
    );

  add("name", "say what this machine asks to be called")
    .argument("<name>")
    .action((name: string, output: Output) =>
      tell(output, (client) =>
        client.call(routes.configure, { body: { name } }).then((value) => ({ value, text: describeSelf(value) })),
      ),
    );

  add("discovery", "search the local network for Roosts and answer their searches, or say whether it does")
    .addArgument(new Argument("[state]").choices(["on", "off"]))
    .action((state: string | undefined, output: Output) =>
      tell(output, async (client) => {
        const value = await (state
          ? client.call(routes.configure, { body: { discovery: state === "on" } })
          : client.call(routes.pairing, {}));
        return { value, text: value.discovery ? describeSelf(value) : "Discovery is off." };
      }),
    );

  add("nearby", "search the local network for Roosts").action((output: Output) =>
    tell(output, async (client) => {
      const value = await client.call(routes.nearby, {});
      const rows = value.data.map(({ address, key_prefix, peer }) => [address, shortKey(key_prefix), peer ?? "no"]);
      const none = "None answered. The other machine needs discovery on, and to listen on this network.";
      return { value, text: rows[0] ? columns([["ADDRESS", "KEY", "PEER"], ...rows]) : none };
    }),
  );

  add("invite", "make a code with which one machine can ask to pair").action((output: Output) => {
    if (!machine.server())
      throw new RoostError("unavailable", "A code is of use only while Roost runs. Start it with `roost serve`.");
    return tell(output, async (client) => {
      const value = await client.call(routes.code, {});
      return {
        value,
        text: `${qrCodeOf(value.code)}On the other machine, before ${localTime(value.expires_at)}:\n  roost peers pair '${value.code}'`,
      };
    });
  });

  withGrantOptions(add("pair", "ask to pair with the machine that made a code"))
    .argument("<code>")
    .option("--address <address>", "in place of those in the code")
    .option("--no-wait", "do not wait for its owner's approval")
    .action((code: string, options: Options) =>
      tell(options, async (client) => {
        const { name, address, wait } = options;
        const peer = await client.call(routes.ask, {
          body: { code, name, address, grant: await grantOf(client, options) },
        });
        const self = await client.call(routes.pairing, {});
        if (!options.json)
          console.error(`On ${peer.name}, approve ${self.name}, whose key begins ${shortKey(self.key)}.`);
        return shown(client, wait ? await approved(client, peer) : peer);
      }),
    );

  withGrantOptions(
    onOne("approve", "accept a machine that asks, and say what it may do", async (client, params, options) =>
      shown(
        client,
        await client.call(routes.approve, {
          params,
          body: { name: options.name, grant: await grantOf(client, options) },
        }),
      ),
    ),
  );
  withGrantOptions(
    onOne(
      "edit",
      "change what a peer may do; --run and --message replace their lists",
      async (client, params, options) => {
        const body = {
          name: options.name,
          addresses: options.address ? [options.address] : undefined,
          grant: await grantOf(client, options),
        };
        return shown(client, await client.call(routes.change, { params, body }));
      },
    ),
  )
    .option("--no-models")
    .option("--no-memory")
    .option("--address <address>", "where it listens now");
  onOne("show", "call a peer, and show what it offers", async (client, params) =>
    shown(client, await client.call(routes.check, { params })),
  );
  onOne("rm", "decline or revoke a peer, and stop its work here", async (client, params) => ({
    value: await client.call(routes.remove, { params }),
    text: `${oneLine(params.id)} can do nothing here any more.`,
  })).alias("revoke");
}
