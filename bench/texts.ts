/** Made-up text. One seed always gives the same, and two seeds differ from the first token. */
import { createHash } from "node:crypto";
import { assistant, type Message, system, user } from "./ask.ts";

const people = ["The keeper", "Her brother", "A surveyor", "The cook", "An old pilot", "The doctor", "A deckhand"];
const deeds = ["mended", "measured", "painted", "sold", "inspected", "moved", "sketched", "lost", "borrowed"];
const things = [
  "the lamp",
  "a rowing boat",
  "the fog bell",
  "two barrels",
  "the stairs",
  "a chart",
  "the pump",
  "some rope",
];
const times = [
  "before dawn",
  "during the storm",
  "at low tide",
  "after supper",
  "while the ferry waited",
  "in thick fog",
];

export function pick<Item>(items: Item[], seed: string): Item {
  return items[createHash("sha256").update(seed).digest().readUInt32BE() % items.length] as Item;
}

export function prose(seed: string, sentences: number): string {
  return Array.from({ length: sentences }, (_, nth) => {
    const words = [people, deeds, things, times].map((list, place) => pick(list, `${seed} ${nth} ${place}`));
    return `${words.join(" ")}.`;
  }).join(" ");
}

/** Ten turns, of about 3,000 tokens in all. */
export function longChat(seed: string): Message[] {
  const turns = Array.from({ length: 10 }, (_, turn) => [
    user(`Here is the log of week ${turn + 1}. ${prose(`${seed} ${turn}`, 24)}`),
    assistant(`I have noted week ${turn + 1}. ${prose(`${seed} reply ${turn}`, 2)}`),
  ]);
  return [system(`${seed}. You keep a lighthouse's records.`), ...turns.flat()];
}

/** A small module, of about 40 tokens a function. */
export function sourceFile(seed: string, functions: number): string {
  const nouns = ["order", "invoice", "parcel", "refund", "ticket", "voucher", "booking", "basket", "coupon"];
  const fields = ["price", "weight", "total", "balance", "amount", "discount"];
  return Array.from({ length: functions }, (_, nth) => {
    const [noun, field] = [pick(nouns, `${seed} ${nth}`), pick(fields, `${seed} ${nth} field`)];
    const body = pick(
      [
        `    if ${noun}.${field} > limit:\n        return None\n    return ${noun}.${field} * rate`,
        `    ${field} = sum(line.${field} for line in ${noun}.lines)\n    return round(${field}, 2)`,
        `    for item in ${noun}.items:\n        item.${field} -= fee\n    return ${noun}`,
      ],
      `${seed} ${nth} body`,
    );
    return `def ${pick(["check", "update", "settle", "review"], `${seed} ${nth} verb`)}_${noun}_${field}(${noun}):\n${body}\n`;
  }).join("\n");
}
