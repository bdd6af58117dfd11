import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventsUntil, say, startChat, viewWhen, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { survivors } from "../support/processes.ts";
import { addProvider } from "../support/provider.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { git, gitEnvironment, repository, treePids, unrulyTree, write } from "./host.ts";

let roost = await startRoost({ env: { ...gitEnvironment, HF_TOKEN: "hf_made_up", OWNERS: "kept" } });
// The model makes each call that the message lists, one to a step.
const provider = await addProvider(roost, ({ messages, tools }) => {
  const last = messages.findLastIndex(({ role }) => role === "user");
  const listed = /^calls: (.*)$/m.exec(
    [messages[last].content]
      .flat()
      .map((part) => part.text ?? part)
      .join("\n"),
  );
  const steps = messages.slice(last).filter(({ role }) => role === "tool").length;
  const call = listed && tools && JSON.parse(listed[1])[steps];
  if (!call) return ["Done."];
  const { name = "shell_run", ...input } = call;
  return [
    name === "shell_run"
      ? { call: name, arguments: input }
      : { call: "capabilities_call", arguments: { name, arguments: input } },
  ];
});

async function open(options = {}, folder = temporaryFolder()) {
  const id = await startChat(roost, {
    model: provider.model,
    working_folder: folder,
    approval: "full",
    title: "T",
    ...options,
  });
  const send = (...calls) =>
    say(
      roost,
      id,
      `calls: ${JSON.stringify(calls.map((call) => (typeof call === "string" ? { command: call } : call)))}`,
    );
  const result = async () => (await whenIdle(roost, id)).messages.findLast(({ role }) => role === "tool");
  return {
    id,
    folder,
    send,
    result,
    run: (...calls) => send(...calls).then(result),
    read: (path) => readFileSync(join(folder, path), "utf8"),
    jobs: async () => (await roost.api("GET", `/sessions/${id}/jobs`)).data,
    /** Answers the call's question, and gives the question. Null if there was none. */
    async asked(call, decision = "deny") {
      await send(call);
      const [approval = null] = (await viewWhen(roost, id, ({ state }) => state !== "running")).approvals;
      if (approval) await roost.api("POST", `/sessions/${id}/approvals/${approval.id}`, { decision });
      await whenIdle(roost, id);
      return approval;
    },
  };
}

const isOutput = ({ type }) => type === "tool.output";
const subjects = (approval) => approval?.needs.map(({ subject }) => subject) ?? [];
const untilGo = "until [ -e go ]; do sleep 0.05; done";

test("a command gets the owner's environment, without Roost's secrets or descriptors", async () => {
  const chat = await open();
  const command =
    "env | grep -E '^(OWNERS|HF_TOKEN|ROOST_)'; for n in {3..60}; do [ -e /dev/fd/$n ] && echo $n; done; exit 4";
  expect(await chat.run({ command, timeout_seconds: null, background: null })).toMatchObject({
    text: "OWNERS=kept\n[Exit code 4]",
    outcome: "failed",
    view: { kind: "command", exit_code: 4 },
  });
});

test("a long output is shown by its ends, and can be had whole", async () => {
  const chat = await open();
  const { text, output_id } = await chat.run("seq 30000");
  expect(text).toMatch(
    new RegExp(`^1\n2\n.*left out. output_read {"id":"${output_id}"}.*\n30000\n\\[Exit code 0\\]$`, "s"),
  );
  const whole = await (await roost.request("GET", `/sessions/${chat.id}/blobs/${output_id}`)).text();
  expect(whole.split("\n")).toHaveLength(30_001);
});

test("a timeout says so, with the output so far", async () => {
  const result = await (await open()).run({ command: "echo begun; sleep 600", timeout_seconds: 0.5 });
  expect(result).toMatchObject({ outcome: "failed", text: expect.stringMatching(/^Timed out.*\nbegun$/) });
});

test("a job is listed, read, waited for and stopped", thorough, async () => {
  const chat = await open();
  const id = (await chat.run({ command: `echo up; ${untilGo}; echo down`, background: true })).view.job_id;
  expect((await chat.run({ name: "shell_job", action: "list" })).text).toContain(`${id} (running): echo up`);
  expect((await chat.run({ name: "shell_job", action: "read", id })).text).toContain(`up\n[It runs as job ${id}.`);
  expect((await chat.run("touch go", { name: "shell_job", action: "wait", id })).text).toBe("up\ndown\n[Exit code 0]");
  expect((await chat.run({ name: "shell_job", action: "stop", id: "x" })).text).toContain(`Its jobs are ${id}`);

  const second = (await chat.run("sleep 600 & echo $! > pids")).view.job_id;
  expect(await roost.api("POST", `/sessions/${chat.id}/jobs/${second}/stop`)).toMatchObject({ state: "cancelled" });
  expect(survivors(await treePids(chat.folder, 1))).toEqual([]);
  expect((await chat.jobs()).map(({ state }) => state)).toEqual(["exited", "cancelled"]);
});

test("cancelling ends the whole tree and that turn's jobs, and deleting the chat ends the rest", thorough, async () => {
  const chat = await open();
  await chat.run("sleep 600 & echo $! > earlier");
  await chat.send("sleep 600 & echo $! > pids", unrulyTree);
  const pids = await treePids(chat.folder, 6);
  await eventsUntil(roost, chat.id, isOutput);
  await roost.api("POST", `/sessions/${chat.id}/cancel`);
  expect(await chat.result()).toMatchObject({ outcome: "failed", text: "Cancelled. Its output so far:\nstarted" });
  await eventually(() => survivors(pids).length === 0);
  const earlier = [Number(chat.read("earlier"))];
  expect(survivors(earlier)).toEqual(earlier);
  await roost.api("DELETE", `/sessions/${chat.id}`);
  await eventually(() => survivors(earlier).length === 0);
});

test("always covers exactly what was shown, and a question names the part that needs it", thorough, async () => {
  const chat = await open({ approval: "auto" });
  expect(await chat.asked("ls && date")).toBeNull();
  expect(subjects(await chat.asked("sh -c 'date'", "always"))).toEqual(["sh -c date"]);
  expect(await chat.asked("sh -c 'date'")).toBeNull();
  expect(subjects(await chat.asked("sh -c 'touch m'"))).toEqual(["sh -c 'touch m'"]);
  expect((await chat.asked("date && touch m")).needs).toEqual([
    { subject: "touch m", reason: "touch is not known to only read" },
  ]);
  expect(subjects(await chat.asked("git_commit"))).toEqual(["'git_commit'"]);
  expect(readdirSync(chat.folder)).toEqual([]);
});

test("what is always allowed is also allowed after a cd inside the folder", async () => {
  const chat = await open({ approval: "ask" }, repository({ "sub/a.txt": "" }));
  expect(subjects(await chat.asked("git status", "always"))).toEqual(["git status"]);
  expect(await chat.asked("cd sub && git status")).toBeNull();
  expect((await chat.result()).text).toContain("On branch main");
  expect(subjects(await chat.asked("cd .. && git status"))).toEqual(["cd .. && git status"]);
});

test("plan mode runs only what reads", async () => {
  const chat = await open({ mode: "plan" }, repository({ "a.txt": "a\n" }));
  expect((await chat.run("cat a.txt")).text).toBe("a\n[Exit code 0]");
  expect((await chat.run("cat a.txt > b.txt")).text).toContain("plan mode");
  expect((await chat.run({ name: "git_commit", message: "No" })).text).toContain("plan mode");
  expect(existsSync(join(chat.folder, "b.txt"))).toBe(false);
});

test("undo takes back what a command moved, changed and deleted", async () => {
  const files = { "a.txt": "a\n", "b.txt": "b\n", "sub/c.txt": "c\n" };
  const chat = await open({}, write(temporaryFolder(), files));
  const { id, view } = await chat.run("mv a.txt moved.txt; echo more >> b.txt; rm -r sub");
  expect(view.changes).toContainEqual({ path: "b.txt", kind: "changed" });
  await roost.api("POST", `/sessions/${chat.id}/undo`, { change_id: id });
  expect(Object.keys(files).map(chat.read)).toEqual(Object.values(files));
  expect(existsSync(join(chat.folder, "moved.txt"))).toBe(false);
});

test("the git reads run unasked, and a commit asks with its diff and cannot be undone", async () => {
  const chat = await open({ approval: "ask" }, write(repository({ "a.txt": "a\n" }), { "a.txt": "A\n" }));
  expect((await chat.run({ name: "git_status" })).text).toContain(" M a.txt");
  expect((await chat.run({ name: "git_diff", path: null })).text).toContain("+A");
  const approval = await chat.asked({ name: "git_commit", message: "Shout" }, "allow");
  expect(approval).toMatchObject({ needs: [{ subject: "git_commit" }], preview: expect.stringContaining("+A") });
  expect(git(chat.folder, "log", "--format=%s")).toBe("Shout\nFirst\n");
  const [change] = (await roost.api("GET", `/sessions/${chat.id}/changes`)).data;
  expect(change.cannot_undo.join()).toContain("The commit");
});

test("output is live, and a restarted workerd rejoins the command", async () => {
  const chat = await open();
  await chat.send(`echo x >> ledger; echo one; ${untilGo}; echo two`);
  expect((await eventsUntil(roost, chat.id, isOutput)).at(-1).text).toBe("one\n");
  const killed = roost.childPid("workerd");
  process.kill(killed, "SIGKILL");
  await eventually(() => roost.childPid("workerd") !== killed);
  await viewWhen(roost, chat.id, () => true);
  write(chat.folder, { go: "" });
  expect((await chat.result()).text).toBe("one\ntwo\n[Exit code 0]");
  const events = await eventsUntil(roost, chat.id, ({ type }) => type === "turn.finished");
  expect(
    events
      .filter(isOutput)
      .map(({ text }) => text)
      .join(""),
  ).toBe("one\ntwo\n");
  expect(chat.read("ledger")).toBe("x\n");
});

test("when the host is killed the tree dies, the outcome is unknown, and nothing runs again", async () => {
  const chat = await open();
  await chat.send("sleep 600 & echo $! > pids", `echo x >> ledger; ${unrulyTree}`);
  const pids = await treePids(chat.folder, 6);
  await eventsUntil(roost, chat.id, isOutput);
  roost = await roost.restart("SIGKILL");
  await eventually(() => survivors(pids).length === 0);
  await say(roost, chat.id, "continue");
  expect(await chat.result()).toMatchObject({
    outcome: "unknown",
    text: expect.stringMatching(/^Outcome unknown:.*\nstarted$/),
  });
  expect(await chat.jobs()).toMatchObject([{ state: "unknown" }]);
  expect(chat.read("ledger")).toBe("x\n");
});
