import { addProvider, saidLast } from "../support/provider.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { followScript } from "../support/script.ts";
import { startRelay } from "./relay.ts";

/** A Roost whose default agent plays scripts, echoes, and holds an answer half written until `release()`. */
export async function startMachine(name, { listens = false, ...options } = {}) {
  const roost = await startRoost(options);
  let held = Promise.withResolvers();
  const provider = await addProvider(roost, async function* (body) {
    const said = body.messages.at(-1).role === "user" ? saidLast(body) : "<<";
    if (said.includes("HOLD")) {
      yield "First half, ";
      await held.promise;
      yield "second half.";
    } else yield* said.includes("<<") ? followScript(body) : [`${name} heard ${/\w+-\d+/.exec(said)?.[0]}`];
  });
  await roost.api("PATCH", "/settings", { default_model: provider.model });
  const { listen } = await roost.api("PATCH", "/pairing", { name, listen: listens ? ["127.0.0.1:0"] : [] });
  const machine = { name, roost, provider, address: listen[0], api: (...call) => machine.roost.api(...call) };
  return Object.assign(machine, {
    release() {
      held.resolve();
      held = Promise.withResolvers();
    },
  });
}

export const peerOn = (machine, name, check = () => true) =>
  eventually(async () => {
    const peer = await machine.api("GET", `/peers/${name}`);
    return check(peer) && peer;
  });

/** Resolves with the relay that all of `caller`'s traffic to `callee` passes through. */
export async function pair(caller, callee, grant) {
  const relay = await startRelay(callee.address);
  const { code } = await callee.api("POST", "/pairing/codes");
  await caller.api("POST", "/peers", { code, address: relay.address });
  await callee.api("POST", `/peers/${caller.name}/approve`, { grant });
  await peerOn(caller, callee.name, ({ state }) => state === "paired");
  return relay;
}

export async function visits(machine) {
  const { data } = await machine.api("GET", "/sessions?source=peer&limit=1000");
  return Promise.all(data.map(({ id }) => machine.api("GET", `/sessions/${id}`)));
}

/** How often a text has reached this machine's agents. */
export const timesHeard = async (machine, text) =>
  (await visits(machine))
    .flatMap(({ messages }) => messages)
    .filter((one) => one.role === "user" && one.text.includes(text)).length;
