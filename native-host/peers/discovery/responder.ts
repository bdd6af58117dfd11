/** Answers a search, with each address that the owner has named and only on that address's own network. */
import { setTimeout as sleep } from "node:timers/promises";
import type { MulticastDNS } from "multicast-dns";
import { partsOf } from "../address.ts";
import type { Consent } from "./consent.ts";
import { join, type Link, links } from "./link.ts";
import { recordsOf, service } from "./records.ts";

/** Networks come and go, and so does local-only mode. */
const reviewMs = 5000;
/** RFC 6762 allows one answer a second. */
const gapMs = 1000;
const recordEveryMs = 3_600_000;

export class Responder {
  readonly #consent: Consent;
  readonly #key: string;
  readonly #listening: () => string[];
  readonly #sockets = new Map<string, Promise<MulticastDNS | undefined>>();
  #closed = false;
  readonly #timer = setInterval(() => void this.review(), reviewMs).unref();

  constructor(consent: Consent, key: string, listening: () => string[]) {
    this.#consent = consent;
    this.#key = key;
    this.#listening = listening;
  }

  async review(): Promise<void> {
    const up = this.#closed || this.#consent.isLocalOnly() ? [] : links();
    const wanted = this.#listening().flatMap((address) => {
      const link = up.find((one) => one.address === partsOf(address).host);
      return link ? { address, link } : [];
    });
    this.#leaveAllBut(wanted.map(({ address }) => address));
    for (const { address, link } of wanted.filter((one) => !this.#sockets.has(one.address))) {
      // One that fails is tried again at the next review.
      this.#sockets.set(
        address,
        this.#answerOn(link, address).catch(() => void this.#sockets.delete(address)),
      );
    }
    await Promise.all(this.#sockets.values());
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#timer);
    this.#leaveAllBut([]);
  }

  #leaveAllBut(kept: string[]): void {
    for (const [address, socket] of this.#sockets) {
      if (kept.includes(address)) continue;
      void socket.then((mdns) => mdns?.destroy());
      this.#sockets.delete(address);
    }
  }

  async #answerOn(link: Link, address: string): Promise<MulticastDNS> {
    const mdns = await join(link);
    const records = recordsOf(this.#key, address);
    let [due, answeredAt, recordedAt] = [false, 0, 0];
    const answer = async (): Promise<void> => {
      await sleep(Math.min(Math.max(0, answeredAt + gapMs - Date.now()), gapMs));
      if (this.#consent.isLocalOnly()) return;
      if (Date.now() - recordedAt > recordEveryMs) {
        await this.#consent.record(`answer with ${address}`);
        recordedAt = Date.now();
      }
      answeredAt = Date.now();
      mdns.respond({ answers: records.slice(0, 1), additionals: records.slice(1) });
    };
    return mdns.on("query", async ({ questions }, { address: sender }) => {
      if (due || !link.holds(sender) || !questions.some(({ name }) => name.toLowerCase() === service)) return;
      due = true;
      // What cannot be recorded is not sent.
      await answer().catch(() => {});
      due = false;
    });
  }
}
