import type { ListedModel } from "../../contracts/models.ts";
import type { ResidentModel } from "../../contracts/system.ts";
import { shellQuote } from "../shell-quote.ts";
import { type ClientId, clients, type Settings } from "./clients.ts";

export { type ClientId, clients };

/** The most that the engine gives a model unless it is told otherwise. */
const usualContext = 32_768;
const keyPlaceholder = "YOUR_ROOST_KEY";

/** What is known of the model. With no server running, that may be little. */
export interface Circumstances {
  url: string;
  model: string;
  listed?: Pick<ListedModel, "id" | "local" | "context_length">;
  resident?: ResidentModel[];
  providers?: { id: string; open: boolean }[];
  /** The owner's own figure for the context size. */
  context?: number;
}

export interface Connection extends Settings {
  client: ClientId;
  name: string;
  url: string;
  model: string;
  context_size: number;
  /** If so, the settings hold a placeholder for it. */
  key_needed: boolean;
  notes: string[];
}

export function connectionFor(client: ClientId, circumstances: Circumstances): Connection {
  const { url, model, listed, providers } = circumstances;
  const remote = (listed?.id ?? model).includes("/");
  const fromNetwork = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
  const closed = remote && !providers?.some(({ id, open }) => open && model.startsWith(`${id}/`));
  const key_needed = closed || fromNetwork;
  const { size, doubt } = contextOf(circumstances, remote);
  const target = { url, model, context: size, key: key_needed ? keyPlaceholder : "roost" };
  const settings: Settings = clients[client].settings(target);
  const wantsContext = JSON.stringify(settings) !== JSON.stringify(clients[client].settings({ ...target, context: 0 }));
  const keyNote = key_needed
    ? `${closed ? "A remote model" : "A caller on the network"} needs a key. Make one with \`roost keys create ${client}${closed ? " --scope providers" : ""}\`, and put it in place of ${keyPlaceholder}.`
    : "No key is needed on this machine. Where the client wants one, any text will do.";
  const { name, ownPrompt = 0 }: { name: string; ownPrompt?: number } = clients[client];
  const tooSmall = `${name}'s own prompt takes about ${ownPrompt} tokens, so a context of ${size} is too small. Choose a model with ${usualContext} or more.`;
  const notes = [
    ...(size < 2 * ownPrompt ? [tooSmall] : []),
    keyNote,
    ...(wantsContext && doubt ? [doubt] : []),
    ...(settings.notes ?? []),
  ];
  return { client, name, url, model, context_size: size, key_needed, ...settings, notes };
}

function contextOf({ context, listed, resident }: Circumstances, remote: boolean): { size: number; doubt?: string } {
  const known =
    context ?? (remote ? listed?.context_length : resident?.find(({ id }) => id === listed?.id)?.context_size);
  if (known) return { size: known };
  const size = Math.min(listed?.context_length || usualContext, usualContext);
  const cause = listed?.local
    ? "Memory and ROOST_CONTEXT_SIZE can change it, and `roost status` shows it once the model is loaded"
    : "Change it if the model's is another";
  return { size, doubt: `The context size, ${size}, is assumed. ${cause}.` };
}

/** The settings as texts to copy, in the order in which they are used. */
export function blocksOf({ files = [], env = {}, command, code = [] }: Connection): { label: string; text: string }[] {
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${shellQuote(value)}`);
  const shell = [...exports, ...(command ? [command.map(shellQuote).join(" ")] : [])];
  return [
    ...files.map(({ path, text }) => ({ label: `Add to ${path}`, text })),
    ...(shell.length > 0 ? [{ label: "Shell", text: shell.join("\n") }] : []),
    ...code.map(({ language, text }) => ({ label: language, text })),
  ];
}
