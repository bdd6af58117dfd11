import { ask, decodeSpeed, system, user } from "../ask.ts";
import { pick, sourceFile } from "../texts.ts";
import type { Scenario } from "./scenario.ts";

const topics = [
  "how bees make honey",
  "why the sky is blue",
  "the history of printing",
  "how vaccines work",
  "what causes tides",
];

const text = { type: "string", maxLength: 40 };
const fields = {
  customer_name: text,
  delivery_city: text,
  product_name: text,
  quantity_ordered: { type: "integer", minimum: 1, maximum: 999 },
  unit_price: { type: "integer", minimum: 1, maximum: 9999 },
  currency_code: { enum: ["EUR", "USD", "NOK"] },
  payment_method: { enum: ["credit card", "bank transfer", "cash on delivery"] },
  express_shipping: { type: "boolean" },
  gift_wrapped: { type: "boolean" },
  order_status: { enum: ["pending", "shipped", "cancelled"] },
};
const orderSchema = { type: "object", properties: fields, required: Object.keys(fields), additionalProperties: false };

export const shortAnswers: Scenario = {
  tunedPeers: true,
  async run(server, round, record) {
    // With no system message, some templates add a long one that other servers leave out.
    const opening = (label: string) => system(`${round} ${label}. You are helpful.`);
    const essay = (nth: number) =>
      ask(server, [opening(`essay ${nth}`), user(`Explain at length ${topics[(round + nth) % topics.length]}.`)], 96);
    record("oneStream", decodeSpeed(await essay(0)));
    record("fourStreams", decodeSpeed(...(await Promise.all([1, 2, 3, 4].map(essay)))));

    const file = `fee = 5\nrate = 2\nlimit = 100\n\n${sourceFile(`${round}`, 5)}`;
    const edit = `\`\`\`python\n${file}\`\`\`\nRewrite this whole file with limit = 250. Keep everything else exactly as it is.`;
    record("rewrite", decodeSpeed(await ask(server, [opening("rewrite"), user(edit)], 200)));

    const order = `A customer in ${pick(["Bergen", "Porto", "Ghent"], `${round}`)} ordered ${round + 2} desk lamps at 40 EUR by bank transfer. Give the order as JSON.`;
    const { sentAt, endedAt } = await ask(server, [opening("order"), user(order)], 256, orderSchema);
    record("json", endedAt - sentAt);
  },
};
