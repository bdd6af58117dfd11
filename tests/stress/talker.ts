/** One of the soak's chats, whose owner sends a message, follows the stream until it is answered, and sends the next. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { followSession } from "../../client/follow-session.ts";
import { temporaryFolder } from "../support/folders.ts";
import { eventually } from "../support/roost.ts";
import { call, script, shell } from "../support/script.ts";

export const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : []);

/** Every side effect leaves its own mark, so a repeat leaves two. */
function turnOf(mark) {
  const edit = call("file_edit", { path: "edits", old_string: "END", new_string: `${mark}\nEND` });
  return script(mark % 5 === 4 ? ["Working.", edit, shell(`echo ${mark} >> ledger`)] : ["Working.", edit], [
    "All",
    " done.",
  ]);
}

export async function startTalker(world, delayMs) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "edits"), "END");
  const { id, cursor } = await world.api("POST", "/sessions", { working_folder: folder, approval: "full" });
  const accepted = [];
  let talking = true;

  /** Tries again while Roost is away, as a client would. A refusal is a failure. */
  async function insist(path, body, headers) {
    const answer = await eventually(async () => {
      const response = await world.roost.request("POST", `/sessions/${id}/${path}`, body, headers);
      return response.status < 500 && { ok: response.ok, json: await response.json() };
    }, 300_000);
    expect(answer).toMatchObject({ ok: true });
    return answer.json;
  }
  async function send() {
    const mark = accepted.length;
    accepted.push((await insist("messages", { text: turnOf(mark) }, { "idempotency-key": String(mark) })).id);
  }

  let pauses = 0;
  const talked = (async () => {
    await sleep(delayMs);
    await send();
    let number = cursor;
    for await (const event of followSession(world.roost.client, id, {
      after: cursor,
      signal: new AbortController().signal,
    })) {
      expect(event.number).toBe(++number);
      if (event.type === "turn.paused") await insist("resume", {}).then(() => pauses++);
      if (event.type !== "turn.finished") continue;
      expect(event.error).toBeUndefined();
      if (!talking) return;
      await send();
    }
  })();
  talked.catch(() => {});

  async function audit() {
    const { state, messages } = await world.api("GET", `/sessions/${id}`);
    expect([state, messages.filter(({ role }) => role === "user").map((one) => one.id)]).toEqual(["idle", accepted]);
    expect(messages.filter(({ text }) => text === "All done.")).toHaveLength(accepted.length);
    expect(linesOf(join(folder, "edits"))).toEqual([...accepted.keys(), "END"].map(String));
    const ledger = linesOf(join(folder, "ledger"));
    const outcomes = messages.filter(({ tool }) => tool === "shell_run").map(({ outcome }) => outcome);
    expect(new Set(ledger).size).toBe(ledger.length);
    for (const [at, outcome] of outcomes.entries())
      if (outcome !== "unknown") expect(ledger).toContain(String(5 * at + 4));
    return {
      messages: accepted.length,
      effects: accepted.length + ledger.length,
      unknown: outcomes.filter((one) => one === "unknown").length,
      pauses,
    };
  }

  return {
    talked,
    audit,
    stop() {
      talking = false;
    },
  };
}
