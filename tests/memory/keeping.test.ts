import { expect, test } from "vitest";
import { thorough } from "../support/lanes.ts";
import { startWithMemory, texts } from "./fixture.ts";

const world = await startWithMemory();
const { api, tell, search, list, newAgent } = world;
const ingest = (agent_id, conversation_id, lines, more = {}) =>
  api("POST", "/memory/ingest", {
    agent_id,
    conversation_id,
    distill: false,
    messages: lines.map(([id, speaker, text, at]) => ({ id, speaker, text, at })),
    ...more,
  });
const best = async (agent, query) => (await search(agent, query, "transcript"))[0]?.id;

test("ingesting again changes only what differs, and says what distillation did", async () => {
  const agent_id = await newAgent();
  const send = (turns, more) => api("POST", "/memory/ingest", { agent_id, conversation_id: "c", turns, ...more });
  const turns = [
    { user: "I own a loom.", assistant: "Nice." },
    { user: "My wool is grey.", assistant: "Good." },
  ];
  const first = await send(turns);
  expect(first).toMatchObject({
    messages: 4,
    changed: 4,
    episode_id: expect.any(String),
    distillation: { status: "done", facts: 2 },
  });
  expect(await send(turns)).toEqual({
    ...first,
    changed: 0,
    distillation: expect.objectContaining({ status: "skipped" }),
  });
  expect(world.distillations()).toHaveLength(1);

  expect(await send([turns[0], { user: "My wool is black." }])).toMatchObject({ messages: 3, changed: 1, removed: 1 });
  expect(await send([{ user: "I sell rugs." }], { append: true })).toMatchObject({ messages: 4, removed: 0 });
  expect(texts(await list(agent_id, "fact")).sort()).toEqual(["I own a loom.", "I sell rugs.", "My wool is black."]);
  expect(await search(agent_id, "grey")).toEqual([]);
  expect((await api("GET", "/agents")).data.find(({ id }) => id === agent_id).memory_entry_count).toBe(4);

  await Promise.all(["A", "B", "C"].map((user) => send([{ user }], { append: true, distill: false })));
  expect(await list(agent_id, "message")).toHaveLength(7);

  const odd = () => ingest(agent_id, "odd", [["\0\ud800", "\ud800", "a\0 zebra \udc00", null]]);
  expect([await odd(), await odd()]).toMatchObject([{ changed: 1 }, { changed: 0, removed: 0 }]);
  expect((await search(agent_id, "zebra"))[0].text).toContain("zebra");
});

test.each([
  [{}, /either `turns` or `messages`/],
  [{ agent_id: "nobody", turns: [] }, /no agent/],
  [{ messages: [1, 1].map((id) => ({ id, speaker: "a", text: "b" })) }, /Two messages have the id/],
  [{ messages: [{ id: 1, speaker: "a", text: "b", at: "8 May" }] }, /ISO 8601/],
  [{ turns: [{ user: "a", at: "9999-12-31T23:59:59-14:00" }] }, /a year from/],
  [{ turns: [], audience: "ana" }, /person:NAME/],
])("bad input to ingest names its cause: %j", async (body, cause) => {
  await expect(api("POST", "/memory/ingest", { agent_id: "default", conversation_id: "c", ...body })).rejects.toThrow(
    cause,
  );
});

test("without an embedding model, search goes by words, neighbours, speakers and dates, and says so", async () => {
  const agent = await newAgent();
  const spring = "2024-03-05T10:00Z";
  await ingest(agent, "spring", [
    ["hi", "Ines", "Morning!", spring],
    ["asks", "Ines", "Which instrument are you learning?"],
    ["answers", "Jon", "The bassoon, and it is much harder than I had thought."],
    ["hike-ines", "Ines", "I went hiking in the hills."],
  ]);
  await ingest(agent, "autumn", [["hike-jon", "Jon", "I went hiking on the coast.", "2024-10-20T10:00:00Z"]]);
  await ingest(agent, "winter", [["hike-late", "Jon", "I went hiking up a glacier.", "2024-12-20T10:00:00Z"]]);
  for (const name of ["a", "b", "c"]) await ingest(agent, name, [[name, "Kim", "Kelp, kelp, always kelp soup."]]);
  await ingest(agent, "d", [["other", "Kim", "Kelp dries."]]);

  expect(await best(agent, "Which instrument is Jon learning?")).toBe("answers");
  expect(await best(agent, "Where did Ines hike?")).toBe("hike-ines");
  expect(await best(agent, "Where did Jon hike in October 2024?")).toBe("hike-jon");
  expect(await best(agent, "Where did Jon hike on 20 December?")).toBe("hike-late");
  expect((await search(agent, "kelp soup", "transcript"))[1].id).toBe("other");
  expect(await search(agent, 'zeppelin" OR NEAR(* -', "transcript")).toEqual([]);
  expect(await search(await newAgent(), "hiking")).toEqual([]);
  expect(
    await api("POST", "/memory/search", { agent_id: agent, query: "hiking", scope: "transcript", limit: 2 }),
  ).toMatchObject({
    data: [{ score: expect.any(Number) }, {}],
    mode: "text",
    notice: expect.stringMatching(/by words only.*roost pull/),
  });
});

test("languages without spaces are searchable", async () => {
  const agent = await newAgent();
  const said = {
    zh: "我有一只猫，叫咪咪。",
    ja: "来週、京都へ旅行します。",
    th: "ฉันชอบกินมะม่วงมาก",
    wide: "ＡＢ１２",
    narrow: "ﾗｰﾒﾝ",
    ko: "저는 부산에 살아요",
  };
  for (const [id, text] of Object.entries(said)) await ingest(agent, id, [[id, "user", text]]);
  const asked = { zh: "那猫几岁？", ja: "京都はいつ？", th: "มะม่วง", ko: "부산", wide: "ab12", narrow: "ラーメン" };
  for (const [id, query] of Object.entries(asked)) expect(await best(agent, query)).toBe(id);
});

test("the owner can write, correct, supersede and restore a fact", async () => {
  const agent_id = await newAgent();
  const { id } = await api("POST", "/memory/entries", { agent_id, text: "My dentist is in Leds." });
  await api("PATCH", `/memory/entries/${id}`, { text: "My dentist is in Leeds." });
  expect(await search(agent_id, "Leds")).toEqual([]);
  await api("POST", "/memory/entries", { agent_id, text: "My dentist is in York.", supersedes: id });
  expect(texts(await search(agent_id, "dentist"))).toEqual(["My dentist is in York."]);
  expect(texts(await search(agent_id, "my previous dentist")).sort()).toEqual([
    "My dentist is in Leeds.",
    "My dentist is in York.",
  ]);
  expect(await api("PATCH", `/memory/entries/${id}`, { state: "current" })).toMatchObject({
    state: "current",
    until: null,
  });
});

test("an export imports whole into another agent, once, however its lines were saved", async () => {
  const agent_id = await newAgent();
  await tell(agent_id, "old", "My van is white.", "2024-01-01");
  await tell(agent_id, "new", "My van is blue now.", "2024-02-01");
  const file = await (await world.roost.request("GET", `/memory/export?agent_id=${agent_id}`)).text();
  const send = async (body, to) => {
    const headers = { authorization: `Bearer ${world.roost.token}` };
    return (
      await fetch(`${world.roost.url}/memory/import${to ? `?agent_id=${to}` : ""}`, { method: "POST", headers, body })
    ).json();
  };
  expect(await send(file)).toEqual({ added: 0, present: 6 });

  const other = await newAgent();
  const broken = `${file.split("\n").slice(0, 4).join("\n")}\n{"type":`;
  expect((await send(broken, other)).error.message).toMatch(/^Line 5: .*before it were imported/);
  expect(await send(`\ufeff\r\n${file.replaceAll("\n", "\r\n\r\n")}`, other)).toEqual({ added: 5, present: 1 });
  const gist = async (agent) =>
    (await list(agent, "fact")).map(({ text, state, until, sources }) => [text, state, until, sources[0].quote]);
  expect(await gist(other)).toEqual(await gist(agent_id));
  await api("DELETE", `/agents/${agent_id}`);
  expect(texts(await search(other, "white van", "pinned"))).toEqual(["My van is blue now."]);

  expect((await send(file)).error.message).toMatch(/^Line 2: There is no agent/);
  expect((await send('{"roost_agent":1}')).error.message).toMatch(/not memory that Roost exported/);
  expect((await send("")).error.message).toMatch(/empty/);
});

test(
  "consolidation merges, promotes, evicts and prunes, can be undone, and deletes only when it cannot",
  thorough,
  async () => {
    await api("DELETE", "/memory");
    const agent_id = await newAgent();
    for (const name of ["one", "two", "three"]) await tell(agent_id, name, `I am left-handed. Is ${name} odd?`);
    await tell(agent_id, "four", "I ate a pear.");
    for (const text of [
      "I like tea over coffee.",
      "I like tea over coffee!",
      "I like coffee over tea.",
      "I fly to Rome.",
      "I fly from Rome.",
    ]) {
      await api("POST", "/memory/entries", { agent_id, text });
    }
    const consolidate = () => api("POST", "/memory/consolidations");
    const totals = async () => (await api("GET", "/memory")).totals;
    const before = await totals();

    world.age(30);
    expect((await search(agent_id, "pear", "pinned"))[0].salience).toBe(0.5);
    world.age(370);
    const run = await consolidate();
    expect(run).toMatchObject({ merged: 1, promoted: 1, evicted: 1, pruned: 8 });
    expect(await search(agent_id, "pear")).toEqual([]);
    expect(await search(agent_id, "left-handed")).toMatchObject([{ identity: true }]);
    expect(await list(agent_id, "fact", "&set_aside=true")).toMatchObject([{ state: "merged" }, { state: "faded" }]);

    await api("POST", `/memory/consolidations/${run.id}/undo`);
    expect(await totals()).toEqual(before);
    expect(await search(agent_id, "pear")).toHaveLength(3);
    expect((await search(agent_id, "left-handed", "pinned"))[0].identity).toBe(false);
    expect(await consolidate()).toMatchObject({ merged: 0, promoted: 0, evicted: 0, pruned: 0 });

    await tell(agent_id, "five", "I saw a heron.");
    world.age(400);
    const last = await consolidate();
    expect((await totals()).set_aside).toBe(3);
    world.age(31);
    await consolidate();
    expect(await totals()).toEqual(before);
    expect(world.filesHolding("heron", "roost.db*")).toEqual([]);
    await expect(api("POST", `/memory/consolidations/${last.id}/undo`)).rejects.toThrow(/last 30 days/);
  },
);
