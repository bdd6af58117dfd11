import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { workerdBinary } from "../../native-host/workerd/process.ts";
import { ensureCompiler } from "../../scripts/programs.ts";
import { startAway } from "../schedules/fixture.ts";
import { lines, startChat, viewWhen, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { saidLast } from "../support/provider.ts";
import { eventually } from "../support/roost.ts";

const [hour, day] = [3600, 86_400];

/** A server whose wall clock is set through a file. Its monotonic clock, and every other program's, stay true. */
async function startWithClock() {
  const folder = temporaryFolder();
  const [file, library, wrapper, preload] = ["offset", "clock.so", "workerd", "preload.cjs"].map((name) =>
    join(folder, name),
  );
  writeFileSync(file, Int32Array.of(0));
  const source = join(import.meta.dirname, "offset-clock.c");
  execFileSync("cc", ["-shared", "-fPIC", `-DOFFSET_FILE="${file}"`, "-o", library, source]);
  // workerd inherits no environment, so the host is given a script in its place.
  writeFileSync(wrapper, `#!/bin/sh\nLD_PRELOAD='${library}' exec '${workerdBinary}' "$@"\n`, { mode: 0o755 });
  const module = JSON.stringify({ loaded: true, exports: { default: wrapper } });
  const path = JSON.stringify(createRequire(import.meta.url).resolve("workerd"));
  writeFileSync(preload, `require.cache[${path}] = ${module};`);
  const world = await startAway({ env: { LD_PRELOAD: library, NODE_OPTIONS: `--require=${preload}` } });
  onTestFinished(() => world.roost.stop());

  /** Resolves once the worker tells that time. */
  async function jumpTo(seconds) {
    writeFileSync(file, Int32Array.of(seconds), { flag: "r+" });
    await eventually(async () => {
      const { data } = await world.api("POST", "/schedules/preview", { every: 1, count: 1 });
      return Math.abs(Date.parse(data[0]) - Date.now() - seconds * 1000) < 30_000;
    });
  }
  return Object.assign(world, { jumpTo });
}

describe.runIf(process.platform === "linux" && ensureCompiler())("a clock that jumps", { timeout: 300_000 }, () => {
  test("a schedule runs each time once, and is not silenced by a clock that was wrong for a while", async () => {
    const world = await startWithClock();
    const { id } = await world.schedule({ every: "1h" });
    const ran = async () => (await world.runs(id)).filter(({ status }) => status === "succeeded");
    const hasRun = (count) => eventually(async () => (await ran()).length === count);

    await world.jumpTo(3.5 * hour);
    await world.runsAre(id, ["missed", "missed", "succeeded"]);
    await world.jumpTo(30 * day + hour / 2);
    await hasRun(2);
    // The host looks at the clock every ten seconds.
    await sleep(12_000);

    // The third hour comes again, and then the fourth for the first time.
    await world.jumpTo(2.5 * hour);
    const nextIn = async () =>
      (Date.parse((await world.api("GET", `/schedules/${id}`)).next_run_at) - Date.now()) / 1000;
    await eventually(async () => (await nextIn()) < day);
    await world.jumpTo(3.5 * hour);
    await eventually(async () => (await nextIn()) > 3.5 * hour);
    await world.jumpTo(4.5 * hour);
    await hasRun(3);

    const hours = (await ran()).map(({ due_at }) => Math.round((Date.parse(due_at) - Date.now()) / 1000 / hour));
    expect(hours.sort((a, b) => a - b)).toEqual([3, 4, 720]);
    expect(world.requests.filter(({ body }) => saidLast(body) === "Brief me.")).toHaveLength(3);
    expect(await world.api("GET", "/activity/verify")).toMatchObject({ ok: true });
  });

  test.each([2 * day, -2 * day])("turns go on through a jump of %i s, and a crash after it", async (seconds) => {
    const world = await startWithClock();
    const [jumped, crashed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const tries = (text) => world.requests.filter(({ body }) => saidLast(body) === text).length;
    world.answer = async function* (body) {
      const text = saidLast(body);
      if (text === "busy" && tries(text) === 1) return yield { status: 429, headers: { "retry-after": "8" } };
      yield "Heard ";
      if (text === "long") await crashed.promise;
      if (text === "short") await jumped.promise;
      yield text;
    };
    const chats = {};
    for (const text of ["short", "long", "busy"]) {
      chats[text] = await startChat(world.roost, {}, text);
      await viewWhen(world.roost, chats[text], ({ draft, notice }) => draft?.text || notice);
    }
    const answered = async (text) => {
      // A turn that has stood still for a day asks whether it is still wanted.
      const { state } = await viewWhen(world.roost, chats[text], ({ state }) => state !== "running");
      if (state !== "idle" && seconds > day && text !== "short")
        await world.api("POST", `/sessions/${chats[text]}/resume`);
      expect(lines(await whenIdle(world.roost, chats[text]))).toEqual([`user: ${text}`, `assistant: Heard ${text}`]);
    };

    await world.jumpTo(seconds);
    jumped.resolve();
    await answered("short");
    await answered("busy");
    await world.roost.stop("SIGKILL");
    const before = tries("long");
    world.roost = await world.roost.restart();
    crashed.resolve();
    // Only the provider is watched, since a request would itself wake the chat.
    if (seconds < 0) await eventually(() => tries("long") > before);
    await answered("long");
    expect(tries("busy")).toBe(2);
    await expect
      .poll(async () => (await world.api("GET", "/sessions")).data.map(({ state }) => state))
      .toEqual(["idle", "idle", "idle"]);
    expect(await world.api("GET", "/activity/verify")).toMatchObject({ ok: true });
  });
});
