import { RoostError } from "../../contracts/errors.ts";
import type { Host } from "../../contracts/host/index.ts";
import { Journal } from "./journal.ts";
import { Seat } from "./seat.ts";
import { check, signIn } from "./sign-in.ts";
import type { Surroundings } from "./surroundings.ts";
import { collect, openWorkspace, removeWorkspace } from "./workspaces.ts";

const mostProcesses = 8;
const idleMs = 600_000;

export function openCoders(around: Surroundings): Omit<Host["coders"], "look"> & { close(): Promise<unknown> } {
  const seats = new Map<string, Seat>();
  const journalOf = (chat: string): Journal => new Journal(around.home.coders, chat);
  const closeAll = (which: (seat: Seat) => boolean): Promise<unknown> =>
    Promise.all([...seats.values()].filter(which).map((seat) => seat.close()));

  const sweeper = setInterval(() => {
    for (const [chat, seat] of seats) {
      if (!seat.mayRest || seat.usedAt > Date.now() - idleMs) continue;
      seats.delete(chat);
      void seat.close();
    }
  }, idleMs / 10).unref();

  function seatFor(chat: string): Seat {
    const seat = seats.get(chat) ?? new Seat(around, chat);
    seats.set(chat, seat);
    const others = [...seats.values()].filter((other) => other !== seat && (other.hasProcess || other.isBusy));
    if (seat.hasProcess || seat.isBusy || others.length < mostProcesses) return seat;
    const [idlest] = others.filter(({ isBusy }) => !isBusy).sort((a, b) => a.usedAt - b.usedAt);
    if (!idlest)
      throw new RoostError(
        "rate_limited",
        `${mostProcesses} coding agents are at work. Try again when one has finished.`,
      );
    void idlest.close();
    return seat;
  }

  return {
    check: (launch, signal) => check(around, launch, signal),
    signIn: ({ launch, method }, signal) => signIn(around, launch, method, signal),
    lastSent: async ({ chat, coder }) => (await journalOf(chat).binding(coder))?.last ?? null,
    answer: (prompt, signal) => seatFor(prompt.chat).join(prompt).answer(prompt.after, signal),
    asks: async ({ chat, id }) => (await seats.get(chat)?.exchange?.asks(id)) ?? null,
    async *follow({ chat, id, reported }, signal) {
      yield* seats.get(chat)?.exchange?.follow(id, reported, signal) ?? [];
    },
    async stop({ chat, at }) {
      const seat = seats.get(chat);
      if (seat?.exchange && seat.exchange.begunAt <= Date.parse(at)) await seat.stop();
      return null;
    },
    async release({ chat }) {
      await seats.get(chat)?.close();
      return null;
    },
    async retire({ coder }) {
      await closeAll(({ exchange }) => exchange?.prompt.launch.id === coder);
      return null;
    },
    async unbind({ chat, coder }) {
      await seats.get(chat)?.close();
      const { bindings, sent } = await journalOf(chat).read();
      const { [coder]: _given, ...others } = bindings;
      await journalOf(chat).write({ bindings: others, sent });
      return null;
    },
    async erase({ chat }) {
      await seats.get(chat)?.close();
      seats.delete(chat);
      await journalOf(chat).erase();
      return null;
    },
    openWorkspace: ({ run }) => openWorkspace(run),
    async collect(wanted) {
      await seats.get(wanted.chat)?.close();
      return collect(around.blobs, wanted);
    },
    async removeWorkspace({ run }) {
      await removeWorkspace(run);
      return null;
    },
    close() {
      clearInterval(sweeper);
      return closeAll(() => true);
    },
  };
}
