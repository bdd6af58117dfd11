/** How the web app and the command line tell of a peer. */
import type { Grant, Offer, Peer } from "../contracts/peers.ts";

export function peerState({ state, error }: Peer): string {
  if (state === "asking") return "Asks to pair";
  if (state === "asked") return "Waits for approval there";
  if (state === "ended") return "Ended there";
  return error ? "Not reachable" : "Paired";
}

export function describeGrant({ models, run, message, memory }: Grant, nameOf: (id: string) => string): string {
  const parts = [
    models && "use your models",
    run[0] && `run ${run.map(nameOf).join(", ")}`,
    message[0] && `message ${message.map(nameOf).join(", ")}`,
    memory && (run[0] || message[0]) && "share your memory",
  ];
  return parts.filter(Boolean).join("; ") || "do nothing here";
}

export const peerModelIds = (name: string, { models }: Offer): string[] => models.map(({ id }) => `${name}/${id}`);
