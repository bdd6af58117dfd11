import { addProvider, saidLast } from "../support/provider.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { followScript } from "../support/script.ts";

/** A server whose agent plays scripts. Asked a rule's question, the model says yes to what mentions an invoice. */
export async function startRules() {
  const roost = await startRoost();
  const provider = await addProvider(roost, (body) => {
    const text = JSON.stringify(body.messages);
    if (text.includes("Answer this about the event"))
      return [`{"answer": "${text.includes("invoice") ? "Yes" : "no"}"}`];
    const said = saidLast(body);
    if (said.startsWith("FAIL")) return [{ status: 400, error: "The model is unwell" }];
    return said === "HANG" ? new Promise(() => {}) : followScript(body);
  });
  await roost.api("PATCH", "/agents/default", { model: provider.model });
  return { roost, provider };
}

export const deliver = (roost, rule, body, headers = { "x-roost-secret": rule.secret }) =>
  fetch(`${roost.url}/rules/${rule.id}/webhook`, {
    method: "POST",
    headers,
    body: typeof body === "string" ? body : JSON.stringify(body),
  });

export const history = async (roost, { id }) => (await roost.api("GET", `/rules/${id}/runs`)).data.reverse();

/** Its history, oldest first, once that many runs are over. */
export const settled = (roost, rule, count) =>
  eventually(async () => {
    const runs = await history(roost, rule);
    return runs.filter(({ status }) => !["queued", "running"].includes(status)).length >= count && runs;
  });

export const told = async (roost, { name }) =>
  (await roost.api("GET", "/inbox?limit=1000")).notifications.filter(({ title }) => title === name).reverse();
