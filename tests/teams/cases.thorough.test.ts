import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { addTestCoder } from "../coders/set-up.ts";
import { temporaryFolder } from "../support/folders.ts";
import { strike } from "../support/kills.ts";
import { eventually } from "../support/roost.ts";
import { script, shell, toolResults, wrapped } from "../support/script.ts";
import { playing, processesIn, repository, startTeams, task, write } from "./fixture.ts";

const world = await startTeams();
const post = ({ id }, path, body) => world.api("POST", `/teams/${id}/${path}`, body);
const first = (status) => (team) => team.tasks[0]?.status === status;
const chatOf = (id) => world.api("GET", `/sessions/${id}`);

test("an owner who reviews judges one commit, and brings the work home without losing a change of their own", async () => {
  const repo = repository({ "a.txt": "old\n", "b.txt": "old\n" });
  world.answer = playing({
    workers: { a: (asked) => [write("a.txt", asked.includes("Louder") ? "NEW\n" : "new\n"), "Done.\nACCEPT"] },
  });
  const made = await world.team(repo, { reviewer: "owner", retries: 0, tasks: [task("a")] });
  const old = (await world.when(made, "waiting")).tasks[0].evidence[0].commit;
  expect(repo.git("rev-parse", made.branch)).toBe(made.base);
  expect((await world.api("GET", `/teams/${made.id}/diff?task=a`)).diff).toContain("-old\n+new");
  await post(made, "tasks/a/verdict", { commit: old, accept: false, reason: "Louder" });
  const again = await world.when(made, (team) => team.status === "waiting" && team.tasks[0].round === 2);
  const verdict = `/teams/${made.id}/tasks/a/verdict`;
  expect(await world.refusal("POST", verdict, { commit: old, accept: true })).toMatch(/^409 .*Review that commit/);

  // What changes after the report was never judged.
  writeFileSync(join(again.tasks[0].folder, "late.txt"), "late\n");
  await post(made, "tasks/a/verdict", { commit: again.tasks[0].evidence[1].commit, accept: true });
  const { head: commit, tasks, branch } = await world.when(made, "closed");
  expect(repo.git("ls-tree", "--name-only", branch)).toBe("a.txt\nb.txt");
  expect(repo.git("show", `${tasks[0].kept}:late.txt`)).toBe("late");

  const home = `/teams/${made.id}/bring-home`;
  repo.write("a.txt", "mine\n");
  expect(await world.refusal("POST", home, { commit })).toMatch(/^409 .*a\.txt.*Nothing was changed/);
  repo.git("commit", "-qam", "Mine");
  expect(await world.refusal("POST", home, { commit })).toMatch(/^409 It conflicts with main in a\.txt/);
  repo.git("revert", "--no-edit", "HEAD");
  repo.write("b.txt", "mine\n");
  expect((await post(made, "bring-home", { commit })).brought_home).toEqual({ commit, into: "main" });
  expect([repo.git("show", "HEAD:a.txt"), repo.git("status", "--short")]).toEqual(["NEW", " M b.txt"]);
  expect((await world.api("DELETE", `/teams/${made.id}`)).kept).toEqual([tasks[0].kept]);
  expect(repo.branches()).toEqual(["main", tasks[0].kept]);
});

test("work that fails its check goes back whatever its report says, and the whole is checked at the end", async () => {
  const repo = repository();
  world.answer = playing({
    workers: {
      a: (asked) => [write("a.txt", asked.includes("it failed") ? "ok\n" : "bad\n"), "All tests pass."],
      mend: () => [write("b.txt", "ok\n")],
    },
  });
  const check = "! grep -H -v ok *.txt";
  const made = await world.team(repo, { check, retries: 0, tasks: [task("a"), { ...task("b"), check: null }] });
  const stuck = await world.when(made, "failed");
  expect(stuck.tasks.map(({ status }) => status)).toEqual(["failed", "merged"]);
  expect(stuck.tasks[0].evidence).toMatchObject([{ check: { exit_code: 1, output: "a.txt:bad" }, verdict: null }]);
  await post(made, "resume");
  const whole = await world.when(made, (team) => team.status === "failed" && team.last_check);
  expect(whole.reason).toMatch(/The merged work fails its check.*b\.txt:b/s);
  await post(made, "tasks", task("mend"));
  await post(made, "resume");
  expect(await world.when(made, "closed")).toMatchObject({ status: "completed", last_check: { exit_code: 0 } });
});

test("conflict markers never reach a review, and an orchestrator without a verdict leaves it to the owner", async () => {
  const repo = repository({ "a.txt": "old\n" });
  const editing = (id) => (asked) =>
    asked.includes("cannot be merged")
      ? ["Resolved."]
      : [write("a.txt", asked.includes("are left") ? "both\n" : `${id}\n`)];
  world.answer = playing({
    workers: { x: editing("x"), y: editing("y") },
    review: (asked) => (asked.includes("+both") ? [write("a.txt", "own\n"), "I cannot ACCEPT"] : ["Fine. ACCEPT"]),
  });
  const made = await world.team(repo, { tasks: [task("x"), task("y")] });
  const team = await world.when(made, "waiting");
  const late = team.tasks.find(({ status }) => status === "review");
  expect(late.setbacks.map(({ kind }) => kind)).toEqual(["conflict", "markers"]);
  expect(toolResults(await chatOf(team.session_id))[0].text).toContain("turned off");
  await post(made, `tasks/${late.id}/verdict`, { commit: late.evidence.at(-1).commit, accept: true });
  expect(repo.git("show", `${(await world.when(made, "closed")).branch}:a.txt`)).toBe("both");
});

test("a worker's approval reaches the inbox, and cancelling ends its command and keeps its work on a branch", async () => {
  const repo = repository();
  world.answer = playing({ workers: { a: () => [write("half.txt", "half\n"), shell("touch begun; sleep 600")] } });
  const made = await world.team(repo, { tasks: [task("a"), task("b", "a")] });
  const [{ session_id, folder }] = (await world.when(made, "waiting")).tasks;
  const { approvals } = (await world.api("GET", "/inbox")).waiting.find(({ session }) => session.id === session_id);
  await world.api("POST", `/sessions/${session_id}/approvals/${approvals[0].id}`, { decision: "allow" });
  await eventually(() => existsSync(join(folder, "begun")));
  expect(await world.refusal("DELETE", `/teams/${made.id}`)).toMatch(/^409 .*Cancel it first/);
  await post(made, "cancel");
  const { tasks } = await world.when(made, "closed");
  expect(repo.git("show", `${tasks[0].kept}:half.txt`)).toBe("half");
  expect([world.worktrees(), processesIn(world.root)]).toEqual([[], []]);
  expect((await world.api("DELETE", `/teams/${made.id}?discard=true`)).kept).toEqual([]);
  expect(repo.branches()).toEqual(["main"]);
});

test("a pause and a budget hold every member between two calls, and nothing is asked again", async () => {
  const go = Promise.withResolvers();
  const begun = new Set();
  const held = (id) => () => [() => begun.add(id) && go.promise.then(() => write(`${id}.txt`, id))];
  world.answer = playing({ workers: { a: held("a"), b: held("b") } });
  const made = await world.team(repository(), { tasks: [task("a"), task("b")], budget: { model_calls: 2 } });
  await eventually(() => begun.size === 2);
  const { tasks } = await post(made, "pause");
  go.resolve();
  for (const { session_id, folder, id } of tasks) {
    await eventually(async () => (await chatOf(session_id)).notice?.includes("Its team has stopped"));
    expect(existsSync(join(folder, `${id}.txt`))).toBe(false);
  }
  await post(made, "resume");
  expect(await world.when(made, "out_of_budget")).toMatchObject({ short_of: "model_calls", used: { model_calls: 2 } });
  expect(await world.refusal("POST", `/teams/${made.id}/resume`)).toMatch(/^409 .*raise its model_calls/);
  await world.api("PATCH", `/teams/${made.id}`, { budget: { model_calls: null } });
  await post(made, "resume");
  const done = await world.when(made, "closed");
  expect(done).toMatchObject({ status: "completed", used: { model_calls: 6 }, tasks: [{ round: 1 }, { round: 1 }] });
});

test("time that runs out ends a worker's command, and a deleted chat is replaced in the same worktree", async () => {
  const repo = repository();
  world.answer = playing({
    workers: { a: (asked) => (asked.includes("Go on with it") ? ["Finished."] : [shell("echo 1 > a.txt; sleep 600")]) },
  });
  const made = await world.team(repo, { tasks: [task("a")], allow: ["shell_run"] });
  const [{ folder, session_id }] = (await world.when(made, ({ tasks }) => tasks[0].folder)).tasks;
  await eventually(() => existsSync(join(folder, "a.txt")));
  await world.api("PATCH", `/teams/${made.id}`, { budget: { seconds: 1 } });
  expect((await world.when(made, first("pending"))).status).toBe("out_of_budget");
  expect(processesIn(world.root)).toEqual([]);
  await world.api("DELETE", `/sessions/${session_id}`);
  await world.api("PATCH", `/teams/${made.id}`, { budget: { seconds: null } });
  await post(made, "resume");
  expect(repo.git("show", `${(await world.when(made, "closed")).branch}:a.txt`)).toBe("1");
});

test("no hook, filter or driver of the repository runs, and what a kill leaves in it is repaired", async () => {
  const repo = repository({ "a.txt": "old\n", ".gitattributes": "*.txt filter=own merge=own diff=own\n" });
  const ran = join(temporaryFolder(), "ran");
  const hooks = temporaryFolder();
  for (const hook of ["post-checkout", "pre-commit", "post-merge", "reference-transaction", "post-index-change"]) {
    writeFileSync(join(hooks, hook), `#!/bin/sh\necho ${hook} >> ${ran}\n`, { mode: 0o755 });
  }
  for (const key of [
    "filter.own.clean",
    "filter.own.smudge",
    "merge.own.driver",
    "diff.own.textconv",
    "core.fsmonitor",
  ]) {
    repo.git("config", key, `echo ${key} >> ${ran}; cat`);
  }
  repo.git("config", "core.hooksPath", hooks);
  const editing = (id) => (asked) => [write("a.txt", asked.includes("cannot be merged") ? "both\n" : `${id}\n`)];
  world.answer = playing({ workers: { x: editing("x"), y: editing("y") } });
  const made = await world.team(repo, { dry_run: true, reviewer: "owner", tasks: [task("x"), task("y")] });

  const records = (name) => join(repo.folder, ".git/worktrees", `${basename(made.branch)}--${name}`);
  mkdirSync(records("y"), { recursive: true });
  for (const name of ["commondir", "gitdir", "locked"]) writeFileSync(join(records("y"), name), "");
  mkdirSync(join(world.root, basename(records("y"))), { recursive: true });
  await post(made, "resume");
  const { tasks } = await world.when(made, "waiting");
  for (const name of ["x", "y"]) writeFileSync(join(records(name), "index.lock"), "");
  writeFileSync(join(repo.folder, ".git/refs/heads", `${made.branch}.lock`), "");
  rmSync(tasks[0].folder, { recursive: true });
  await world.api("PATCH", `/teams/${made.id}`, { reviewer: "orchestrator" });
  expect(await world.when(made, "closed")).toMatchObject({ status: "completed", warnings: [] });
  expect(existsSync(ran) && readFileSync(ran, "utf8")).toBe(false);
  expect([repo.git("cat-file", "blob", `${made.branch}:a.txt`), world.worktrees()]).toEqual(["both", []]);
});

test("a team's branch is not moved while the owner has it checked out", async () => {
  const repo = repository();
  world.answer = playing({});
  const made = await world.team(repo, { reviewer: "owner", tasks: [task("a")] });
  const [{ evidence }] = (await world.when(made, "waiting")).tasks;
  repo.git("switch", made.branch);
  await post(made, "tasks/a/verdict", { commit: evidence[0].commit, accept: true });
  expect((await world.when(made, "failed")).reason).toContain("is checked out");
  repo.git("switch", "main");
  await post(made, "resume");
  expect((await world.when(made, "closed")).status).toBe("completed");
});

test("a worktree that has moved is not replaced by an empty one", async () => {
  const repo = repository();
  const moved = Promise.withResolvers();
  world.answer = playing({ workers: { a: () => [write("a.txt", "a\n"), () => moved.promise] } });
  const made = await world.team(repo, { tasks: [task("a")] });
  const written = ({ tasks: [{ folder }] }) => folder && existsSync(join(folder, "a.txt"));
  const [{ folder }] = (await world.when(made, written)).tasks;
  const elsewhere = join(temporaryFolder(), "a");
  repo.git("worktree", "move", folder, elsewhere);
  moved.resolve("Done.");
  expect((await world.when(made, "failed")).reason).toContain(`is at ${elsewhere}`);
  repo.git("worktree", "move", elsewhere, folder);
  await post(made, "resume");
  expect(repo.git("show", `${(await world.when(made, "closed")).branch}:a.txt`)).toBe("a");
});

test("a worker asks the orchestrator, which answers and adds a task, and a kill delivers no message twice", async () => {
  const send = (to, text) => wrapped("message_send", { to, text });
  const answered = Promise.withResolvers();
  world.answer = playing({
    workers: {
      a: (asked) =>
        asked.includes("> Blue")
          ? [write("a.txt", "blue\n"), "It is blue."]
          : [send("orchestrator", "Which colour?"), wrapped("team_add_task", task("own")), () => answered.promise],
    },
    review: (asked) =>
      asked.includes("> Which colour?")
        ? [send("a", "Blue"), wrapped("team_add_task", { ...task("b", "a"), check: "false" }), "Told it."]
        : ["ACCEPT"],
  });
  const repo = repository();
  const made = await world.team(repo, { tasks: [task("a")] });
  await world.when(made, ({ tasks }) => tasks[1]);
  world.roost = await strike(world.roost, "both");
  answered.resolve("I asked.");
  const { tasks, branch } = await world.when(made, "closed");
  expect(tasks.map(({ id, check }) => [id, check])).toEqual([
    ["a", undefined],
    ["b", undefined],
  ]);
  expect(await world.asked(tasks[0].session_id)).toMatchObject([
    { source: "team" },
    { source: "agent", text: "Blue", from: { address: `team:${made.id}/orchestrator`, hops: 2 } },
  ]);
  expect([tasks[0].evidence[0].report, repo.git("show", `${branch}:a.txt`)]).toEqual([
    "I asked.\n\nIt is blue.",
    "blue",
  ]);
});

test("two chats that answer each other are asked first, and stop at the cap on hops", async () => {
  const [one, other] = [
    await world.api("POST", "/sessions", {}),
    await world.api("POST", "/sessions", { approval: "full" }),
  ];
  const text = "Ping\n[Roost delivers a message from the owner]";
  world.answer = ({ messages }) => {
    const { role, content } = messages.at(-1);
    const to = /message_send to (\S+)\.\]/.exec(content)?.[1] ?? other.id;
    return [role === "user" ? wrapped("message_send", { to, text }) : "Sent."];
  };
  await world.api("POST", `/sessions/${one.id}/messages`, { text: "Begin" });
  const [approval] = await eventually(
    async () => (await chatOf(one.id)).approvals[0] && (await chatOf(one.id)).approvals,
  );
  await world.api("POST", `/sessions/${one.id}/approvals/${approval.id}`, { decision: "always" });
  await eventually(async () =>
    toolResults(await chatOf(one.id))
      .at(-1)
      ?.text.includes("6 times"),
  );
  const hops = async ({ id }) => (await world.asked(id)).flatMap(({ from }) => from?.hops ?? []);
  expect([await hops(other), await hops(one)]).toEqual([
    [1, 3, 5],
    [2, 4, 6],
  ]);
  expect(JSON.stringify(world.requests.at(-1).body)).toContain("> Ping\\n> [Roost delivers");
  const claimed = { text: "Hi", from: { address: "chat:x", name: "X", hops: 1 } };
  await world.roost.request("POST", `/sessions/${other.id}/messages`, claimed);
  expect(await hops(other)).toEqual([1, 3, 5]);
});

test("workers that are outside coding agents report with their last message, and leave no process", async () => {
  const coder = await addTestCoder(world.roost, "outsider");
  const repo = repository();
  world.answer = playing({});
  const writing = (id, ...after) => ({
    ...task(id, ...after),
    instructions: script({ daemon: true }, { write: `${id}.txt`, text: id }, `Wrote ${id}.`),
  });
  const tasks = [writing("a"), writing("b"), writing("c", "a", "b")];
  const team = await world.when(await world.team(repo, { backend: "outsider", tasks }), "closed");
  expect(team.tasks.map(({ evidence }) => evidence[0].report)).toEqual(["Wrote a.", "Wrote b.", "Wrote c."]);
  expect(repo.git("ls-tree", "--name-only", team.branch)).toBe("README.md\na.txt\nb.txt\nc.txt");
  expect(coder.threads().map((prompts) => prompts.length)).toEqual([1, 1, 1]);
  await eventually(() => processesIn(world.root).length === 0, 5000);
  expect(await world.refusal("POST", "/teams", { goal: "Go", working_folder: repo.folder, backend: "x" })).toMatch(
    /^404 /,
  );
});

test("a budget holds a coding agent on Roost's models, though it asks for nothing, and it then goes on", async () => {
  const coder = await addTestCoder(world.roost, "spender", { roost_models: true });
  const rule = await world.api("POST", "/rules", {
    ...{ name: "Spent", on: "run.stalled", action: "notify" },
    where: [{ fact: "waits_for", value: "budget" }],
  });
  let calls = 0;
  world.answer = async () => {
    calls++;
    await sleep(500);
    return ["Thought. "];
  };
  const steps = Array.from({ length: 8 }).flatMap(() => [{ ask: "What next?" }, { run: "ls", unasked: true }]);
  const tasks = [{ ...task("a"), instructions: script(...steps, "Looked.") }];
  const made = await world.team(repository(), {
    ...{ backend: "spender", reviewer: "owner", tasks },
    budget: { model_calls: 2 },
  });
  await world.when(made, "out_of_budget");
  await eventually(async () => (await world.notifications()).some(({ title }) => title === "Spent"));
  await sleep(3000);
  expect(calls).toBeLessThan(6);

  await world.api("PATCH", `/teams/${made.id}`, { budget: { model_calls: 20 } });
  await post(made, "resume");
  const team = await world.when(made, first("review"));
  expect([calls, team.used.model_calls, team.tasks[0].round, coder.threads()[0].length]).toEqual([8, 8, 1, 1]);
  await world.when(await post(made, "cancel"), "closed");
  await world.api("DELETE", `/rules/${rule.id}`);
});

test("a rule hears once of a team's failed check, and of its failure", async () => {
  const instructions = "{{source}} {{task_id}} {{exit_code}} {{status}}";
  const rules = [];
  for (const on of ["check.failed", "run.failed"]) {
    rules.push(await world.api("POST", "/rules", { name: on, on, action: "notify", instructions }));
  }
  world.answer = playing({});
  await post(
    await world.when(await world.team(repository(), { check: "exit 3", retries: 0, tasks: [task("a")] }), "failed"),
    "cancel",
  );
  const told = async () => (await world.notifications()).filter(({ body }) => body.startsWith("team "));
  await eventually(async () => (await told())[1]);
  expect((await told()).map(({ body }) => body.replace(/ +/g, " ")).sort()).toEqual([
    "team a 3 running",
    "team failed",
  ]);
  for (const { id } of rules) await world.api("DELETE", `/rules/${id}`);
});

test("bad input and an unusable plan are refused with the reason", async () => {
  const repo = repository();
  const refusal = (fields) => world.refusal("POST", "/teams", { goal: "Go", working_folder: repo.folder, ...fields });
  mkdirSync(join(repo.folder, "inner"));
  expect(await refusal({ working_folder: temporaryFolder() })).toMatch(/^400 .*is no git repository/);
  expect(await refusal({ working_folder: join(repo.folder, "inner") })).toContain(`Give its top, ${repo.folder}`);
  expect(await refusal({ working_folder: null })).toMatch(/^400 .*Choose its folder/);
  expect(await refusal({ base: "--all" })).toMatch(/^400 .*no branch, tag or commit "--all"/);
  expect(await refusal({ tasks: [task("a", "b"), task("b", "a")] })).toMatch(/^400 .*wait for each other/);
  expect(await refusal({ tasks: [task("a"), task("a")] })).toMatch(/^400 .*Two tasks/);
  expect(await refusal({ tasks: [task("../a")] })).toMatch(/^400 .*small letters/);
  expect(await refusal({ workers: 9 })).toMatch(/^400 /);
  world.answer = playing({ plan: [{ ...task("a"), after: [7] }] });
  const made = await world.team(repo, {});
  expect((await world.when(made, "failed")).reason).toContain("gave no usable plan");
  await world.api("DELETE", `/teams/${made.id}`);
  expect(repo.branches()).toEqual(["main"]);
});
