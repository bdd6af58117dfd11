/** Finds the stored items that a request names, by `previous_response_id` or by reference. */
import type { InputItem } from "../../../contracts/chat/response-items.ts";
import type { ResponsePrompt } from "../../../contracts/chat/responses.ts";
import { invalidField, RoostError } from "../../../contracts/errors.ts";
import { itemId, responseIdOf } from "./resource.ts";
import { type Asker, findResponse, noSuchResponse, readChain, type StoredResponse } from "./store.ts";

export async function earlierItems(call: Asker, { previous_response_id: last }: ResponsePrompt): Promise<InputItem[]> {
  if (!last) return [];
  const chain = await readChain(call, last);
  const turns: InputItem[][] = [];
  for (let id: string | null = last; id; ) {
    const link = chain.get(id);
    if (!link) throw noSuchResponse(id, "previous_response_id");
    if (!link.ended) throw invalidField("previous_response_id", `${id} is still running. Wait for it to end.`);
    turns.push(link.output, link.input);
    id = link.previous_id;
  }
  return turns.reverse().flat();
}

export async function ownItems(call: Asker, { input = [] }: ResponsePrompt): Promise<InputItem[]> {
  if (typeof input === "string") return [{ type: "message", role: "user", content: input }];
  const read = new Set<string>();
  const known = new Map<string, InputItem>();
  const items: InputItem[] = [];
  for (const item of input) {
    if (item.type !== "item_reference") {
      items.push(item);
      continue;
    }
    const responseId = responseIdOf(item.id);
    const stored = read.has(responseId) ? undefined : await findResponse(call, responseId);
    read.add(responseId);
    for (const found of stored ? [...listedInput(stored), ...stored.resource.output] : []) known.set(found.id, found);
    const found = known.get(item.id);
    // Taking it out also keeps a small request from naming one large item a million times.
    if (!found || !known.delete(item.id)) {
      throw new RoostError("not_found", `No stored item is "${item.id}", or it is named twice. Send the item itself.`, {
        param: "input",
      });
    }
    items.push(found);
  }
  return items;
}

/** A response's input as the API lists it: each item has an id, and a message has parts. */
export function listedInput({ id, input }: StoredResponse): (InputItem & { id: string })[] {
  return input.map((item, index) => {
    const listed = { ...item, id: itemId("in", id, index) };
    if (listed.type !== "message" || typeof listed.content !== "string") return listed;
    const type = listed.role === "assistant" ? "output_text" : "input_text";
    return { ...listed, content: [{ type, text: listed.content }] };
  });
}
