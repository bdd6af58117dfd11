/** The process that holds every terminal. */
import { RoostError } from "../../contracts/errors.ts";
import { noShell, terminalLimits } from "../../contracts/terminals.ts";
import { Calls, type Message } from "../processes/calls.ts";
import type { KeeperMethods, Launch } from "./protocol.ts";
import { Screen } from "./screen.ts";
import { Shell } from "./shell.ts";
import { Viewer } from "./viewer.ts";

interface Kept {
  shell: Shell;
  screen: Screen;
  viewers: Map<string, Viewer>;
  exited: Promise<number>;
}

const terminals = new Map<string, Kept>();

function keep(launch: Launch): Kept {
  const viewers = new Map<string, Viewer>();
  const shell = new Shell(launch, (text) => screen.write(text));
  const screen = new Screen(launch, {
    show(event) {
      for (const viewer of viewers.values()) viewer.show(event);
    },
    answer: (text) => shell.answer(text),
    hold: (held) => shell.hold(held),
  });
  const exited = shell.exited.then(async (code) => {
    await screen.settled();
    return code;
  });
  return { shell, screen, viewers, exited };
}

function find(id: string): Kept {
  const kept = terminals.get(id);
  if (!kept) throw noShell();
  return kept;
}

function drop(id: string): void {
  for (const viewer of terminals.get(id)?.viewers.values() ?? []) viewer.leave();
  terminals.delete(id);
}

const methods: KeeperMethods = {
  async open({ id, ...launch }) {
    drop(id);
    terminals.set(id, keep(launch));
    return null;
  },
  exited: async ({ id }) => find(id).exited,
  running: async ({ id }) => find(id).shell.running(),
  async remove({ id }) {
    const kept = terminals.get(id);
    await kept?.shell.end();
    await kept?.exited;
    drop(id);
    return null;
  },
  async join({ id, viewer }) {
    const { viewers, screen, exited } = find(id);
    if (viewers.size >= terminalLimits.viewers) {
      throw new RoostError("rate_limited", `${viewers.size} pages show this terminal already. Close one of them.`);
    }
    viewers.set(viewer, new Viewer(() => screen.snapshot()));
    void exited.then((code) => viewers.get(viewer)?.exit(code));
    return null;
  },
  next: async ({ id, viewer }) => terminals.get(id)?.viewers.get(viewer)?.next() ?? [],
  async tell({ id, viewer, told }) {
    const kept = terminals.get(id);
    const teller = kept?.viewers.get(viewer);
    if (!kept || !teller) return null;
    for (const one of told) {
      if (one.type === "input") kept.shell.type(Buffer.from(one.base64, "base64"));
      else if (one.type === "ack") teller.acknowledge(one.characters);
      else if (one.type === "colors") kept.screen.colors = one;
      else if (kept.screen.resize(one)) kept.shell.resize(one);
    }
    return null;
  },
  async leave({ id, viewer }) {
    const viewers = terminals.get(id)?.viewers;
    viewers?.get(viewer)?.leave();
    viewers?.delete(viewer);
    return null;
  },
};

const calls = new Calls<object>(
  (message) => void process.send?.(message),
  (method, input) => methods[method as keyof KeeperMethods](input),
);
process.on("message", (message: Message) => calls.receive(message));
