import { ask, decodeSpeed, system, throughput, user } from "../ask.ts";
import { pick, sourceFile } from "../texts.ts";
import type { Scenario } from "./scenario.ts";

const topics = [
  "how bees make honey",
  "why the sky is blue",
  "the history of printing",
  "how vaccines work",
  "what causes tides",
];

const short = { type: "string", maxLength: 40 };
const fields = {
  customer_name: short,
  delivery_city: short,
  product_name: short,
  quantity_ordered: { type: "integer", minimum: 1, maximum: 999 },
  unit_price: { type: "integer", minimum: 1, maximum: 9999 },
  currency_code: { enum: ["EUR", "USD", "NOK"] },
  payment_method: { enum: ["credit card", "bank transfer", "cash on delivery"] },
  express_shipping: { type: "boolean" },
  gift_wrapped: { type: "boolean" },
  order_status: { enum: ["pending", "shipped", "cancelled"] },
};
const orderSchema = { type: "object", properties: fields, required: Object.keys(fields), additionalProperties: false };

/** The share of an answer that is lines of the file, each counted no more often than the file has it. */
function percentFrom(file: string, answer: string): number {
  const unused = file.split("\n");
  const kept = answer.split("\n").filter((line) => unused.includes(line) && unused.splice(unused.indexOf(line), 1));
  return (100 * kept.join("\n").length) / answer.length;
}

export const shortAnswers: Scenario = {
  async run(server, round, record) {
    // With no system message, some templates add a long one that other servers leave out.
    const opening = (label: string) => system(`${round} ${label}. You are helpful.`);
    const essay = (nth: number) =>
      ask(server, [opening(`essay ${nth}`), user(`Explain at length ${topics[(round + nth) % topics.length]}.`)], 96);
    record("oneStream", decodeSpeed(await essay(0)));
    record("fourStreams", throughput(await Promise.all([1, 2, 3, 4].map(essay))));

    const file = `fee = 5\nrate = 2\nlimit = 100\n\n${sourceFile(`${round}`, 5)}`;
    const edit = `\`\`\`python\n${file}\`\`\`\nRewrite this whole file with limit = 250. Keep everything else exactly as it is.`;
    const rewritten = await ask(server, [opening("rewrite"), user(edit)], 200);
    record("rewrite", decodeSpeed(rewritten));
    record("rewriteKept", percentFrom(file, rewritten.text));

    const order = `A customer in ${pick(["Bergen", "Porto", "Ghent"], `${round}`)} ordered ${round + 2} desk lamps at 40 EUR by bank transfer. Give the order as JSON.`;
    const { sentAt, endedAt, outputTokens, text } = await ask(
      server,
      [opening("order"), user(order)],
      256,
      orderSchema,
    );
    if (Object.keys(JSON.parse(text)).length !== Object.keys(fields).length) {
      throw new Error(`${server.launch.name} did not keep to the schema: ${text}`);
    }
    record("json", endedAt - sentAt);
    record("jsonTokens", outputTokens);
  },
};
