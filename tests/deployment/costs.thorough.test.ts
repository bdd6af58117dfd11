/** Counts what a turn asks of each part of a deployment. docs/cloudflare.md reckons with these figures. */
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { eventsUntil, say, startChat } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { addProvider } from "../support/provider.ts";
import { deploymentOf, newHome, startRoost } from "../support/roost.ts";
import { followScript, script, shell } from "../support/script.ts";

const turns = 5;
// Longer than the watchdog's last alarm takes.
const settleMs = 4000;

test("a turn makes a bounded number of calls, however many agents there are", { timeout: 400_000 }, async () => {
  let host_calls = 0;
  async function hostUrl(host) {
    const relay = createServer({ keepAliveTimeout: 0 }, (call, answer) => {
      host_calls++;
      const onward = request(host + call.url, { method: "POST", headers: call.headers }, (got) => got.pipe(answer));
      answer.once("close", () => answer.writableEnded || onward.destroy());
      call.pipe(onward.on("error", () => answer.destroy()));
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => relay.close().closeAllConnections());
    return `http://127.0.0.1:${relay.address().port}`;
  }
  const home = newHome();
  const deployment = await deploymentOf(home, { hostUrl, entry: join(import.meta.dirname, "counted-worker.ts") });
  const roost = await startRoost({ home, deployed: true });
  const { model } = await addProvider(roost, followScript);
  async function tally() {
    await sleep(settleMs);
    using database = new DatabaseSync(deployment.databaseFile, { readOnly: true, timeout: 10_000 });
    const logged = database.prepare("SELECT count(*) AS activity_rows FROM activity").get();
    return {
      ...logged,
      host_calls,
      ...(await deployment.counts()),
      ...(await (await fetch(`${roost.url}/counts`)).json()),
    };
  }

  /** For each turn, with a client that sends the message and follows the events. */
  async function costOf(options, ...steps) {
    const id = await startChat(roost, { model, title: "Counted", ...options });
    let cursor = 0;
    async function turn() {
      await say(roost, id, script(...steps));
      cursor = (await eventsUntil(roost, id, ({ type }) => type === "turn.finished", cursor)).at(-1).number;
      return tally();
    }
    const first = await turn();
    let last = first;
    for (let left = turns; left > 0; left--) last = await turn();
    return Object.fromEntries(Object.keys(last).map((name) => [name, Math.round((last[name] - first[name]) / turns)]));
  }

  const answer = await costOf({}, "It reads well.");
  const command = await costOf({ working_folder: temporaryFolder(), approval: "full" }, shell("true"));
  {
    using database = new DatabaseSync(deployment.databaseFile, { timeout: 10_000 });
    database.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)
      INSERT INTO agents (id, name, system_prompt, created_at) SELECT 'agent_' || i, 'Agent ' || i, '', '2030' FROM n`);
  }
  const crowded = await costOf({}, "It reads well.");
  console.table({ answer, command, "answer, 10,000 agents": crowded });
  for (const cost of [answer, command]) expect(cost.host_calls + cost.requests).toBeLessThan(400);
  expect(crowded.rows_returned).toBeLessThan(2 * answer.rows_returned);
});
