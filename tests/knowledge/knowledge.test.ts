import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { beforeAll, expect, test } from "vitest";
import { defaultEmbedder } from "../../contracts/memory-settings.ts";
import { say, startChat, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider, startServer } from "../support/provider.ts";
import { eventually, runRoost, startRoost } from "../support/roost.ts";
import { followScript, openChat, wrapped } from "../support/script.ts";
import { testModelFile } from "../support/test-model.ts";
import { openCollection, pdfOf } from "./fixture.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
let provider: Awaited<ReturnType<typeof addProvider>>;
const collection = (name, more = {}) => openCollection(() => roost, { name, ...more });
const lastPrompt = () => JSON.stringify(provider.requests.at(-1).body.messages);
const lease = [
  "The rent is due on the first day of each month.",
  "Walls may be painted white. The tenant may keep one cat but no dogs. Rubbish is collected on Mondays.",
  "Either party may end this agreement with three months of notice.",
];

function stored(query) {
  using database = new DatabaseSync(join(roost.home, "roost.db"), { readOnly: true });
  return database.prepare(query).all();
}

beforeAll(async () => {
  roost = await startRoost({ models: [await testModelFile(defaultEmbedder.source)] });
  provider = await addProvider(roost, followScript);
  await roost.api("PATCH", "/settings", { default_model: provider.model, memory: { enabled: false } });
});

test(
  "a question in other words is cited to its page, in the chats that have the collection and no others",
  thorough,
  async () => {
    const flat = await collection("Flat", { description: "The lease" });
    const { id } = await flat.upload("lease.pdf", await pdfOf(lease));
    expect(await flat.settled()).toMatchObject({ documents: 1, passages: 3, embedded: 1, notice: null });
    const cited = { label: "lease.pdf, page 2", link: `/ui/documents/${id}?page=2`, text: lease[1] };
    expect((await flat.find("Are pets allowed?"))[0]).toMatchObject(cited);

    const ask = async (options, text = "Are pets allowed?") => {
      const chat = await startChat(roost, options, text);
      return { chat, given: (await whenIdle(roost, chat)).messages[0].recalled ?? [] };
    };
    const agent = await roost.api("POST", "/agents", { name: "Landlord" });
    const project = await roost.api("POST", "/projects", { name: "Move" });
    for (const target of [agent, project]) await flat.api("POST", `/links/${target.id}`);
    expect((await ask({})).given).toEqual([]);
    expect((await ask({ project_id: project.id })).given[0]).toMatchObject(cited);
    expect((await ask({ agent_id: agent.id }, "Explain binary trees.")).given).toEqual([]);
    const { chat } = await ask({ agent_id: agent.id });
    expect(lastPrompt()).toContain(`[${cited.label}](${cited.link}): Walls`);
    expect(lastPrompt()).toContain("Flat (The lease)");
    await say(roost, chat, "Are pets allowed, really?");
    await whenIdle(roost, chat);
    expect(lastPrompt().match(/one cat/g)).toHaveLength(1);

    const steps = [{ title: "Ask", instructions: "Are pets such as a cat allowed?", criteria: "Answered" }];
    const task = await roost.api("POST", "/tasks", { goal: "Pets", steps, retries: 0, knowledge: [flat.id] });
    expect(task.knowledge).toEqual([flat.id]);
    await eventually(async () => (await roost.api("GET", `/tasks/${task.id}`)).status === "failed");
    expect(provider.requests.some(({ body }) => /one cat.*such as a cat/s.test(body.messages.at(-1).content))).toBe(
      true,
    );
    await expect(roost.api("POST", "/tasks", { goal: "Pets", knowledge: ["none"] })).rejects.toThrow("no collection");

    const tools = await openChat(roost, { agent_id: agent.id });
    const searching = [
      wrapped("knowledge_search", { query: "pets" }),
      wrapped("knowledge_read", { document: cited.link }),
    ];
    const [found, read] = (await tools.play(...searching)).messages.filter(({ role }) => role === "tool");
    expect(found.view.items[0]).toEqual(cited);
    expect(read.view.items.map(({ text }) => text)).toEqual(lease.slice(1));
    const stranger = (await (await openChat(roost, {})).play(searching[1])).messages.find(
      ({ role }) => role === "tool",
    );
    expect(stranger.text).toContain("No collection is attached");

    await flat.api("PATCH", "", { remote_models: false });
    const kept = await (await openChat(roost, { agent_id: agent.id })).play(...searching);
    expect(kept.messages.at(-2).text).toContain("kept from remote models");
    expect(lastPrompt()).not.toMatch(/one cat|The lease/);
  },
);

test("an agent's addition waits for the owner even with full approval, and a denied one leaves nothing", async () => {
  const notes = await collection("Notes");
  const agent = await roost.api("POST", "/agents", { name: "Scribe" });
  await notes.api("POST", `/links/${agent.id}`);
  const chat = await openChat(roost, { agent_id: agent.id, approval: "full" });
  const proposal = wrapped("knowledge_add", { title: "Boiler", text: "The boiler's code is E119." });
  expect((await chat.play(proposal)).approvals[0].preview).toBe("Boiler.md\n\nThe boiler's code is E119.");
  await chat.answer("deny");
  expect(await notes.documents()).toEqual([]);
  await chat.play(proposal);
  await chat.answer("allow");
  await notes.settled();
  expect((await notes.find("E119"))[0].label).toBe("Boiler.md");
});

test("a new version keeps its id and unchanged vectors, a damaged one replaces nothing, and deleting leaves nothing", async () => {
  const home = await collection("Home");
  await expect(collection(" home ")).rejects.toThrow("already");
  const first = await home.upload("rules.pdf", await pdfOf(["Quiet hours begin at ten.", "Zebras are forbidden."]));
  await home.settled();
  const vectors = () =>
    stored(
      `SELECT p.id FROM search_passages AS p JOIN search_documents AS d ON d.id = document_id WHERE owner = '${first.id}' ORDER BY p.id`,
    );
  const [quiet] = vectors();
  expect((await home.upload("rules.pdf", "%PDF-1.7 torn")).error.message).toMatch(/damaged/);
  expect((await home.find("zebras"))[0].text).toContain("Zebras");

  expect((await home.upload("rules.pdf", await pdfOf(["Welcome home.", "Quiet hours begin at ten."]))).id).toBe(
    first.id,
  );
  await home.settled();
  expect((await home.find("quiet hours"))[0].place.page).toBe(2);
  expect(JSON.stringify(await home.find("zebras"))).not.toContain("Zebras");
  expect(vectors()).toMatchObject([quiet, {}]);

  const holders = () => readdirSync(join(roost.home, "blobs")).filter((name) => name.startsWith("knowledge"));
  await home.api("DELETE", "");
  expect((await roost.request("GET", `/knowledge-documents/${first.id}`)).status).toBe(404);
  await eventually(() => holders().length === stored("SELECT 1 FROM knowledge_documents").length && !vectors()[0]);
});

test(
  "a web page is cited by its heading and follows its site, and a private address needs the owner's leave",
  thorough,
  async () => {
    let hours = "We open at nine.";
    const site = await startServer(({ url }, response) => {
      const status = { "/shop": 200, "/busy": 429 }[url] ?? 404;
      response.writeHead(status, { "content-type": "text/html", "retry-after": "100" });
      response.end(`<title>The shop</title><h2>Opening hours</h2><p>${hours}</p>`);
    });
    const web = await collection("Web");
    await web.api("POST", "/urls", { url: `${site}/shop` });
    expect(await web.settled()).toMatchObject({ failed: 1 });
    await roost.api("PATCH", "/settings", { web: { allowed_private: [new URL(site).host] } });
    for (hours of [hours, "We open at noon."]) {
      await web.api("POST", "/sync");
      await web.settled();
      expect(await web.find("When do you open?")).toMatchObject([{ label: "The shop, Opening hours", text: hours }]);
    }
    await expect(web.api("POST", "/urls", { url: site.replace("//", "//me:secret@") })).rejects.toThrow("login");

    await web.api("POST", "/urls", { url: `${site}/busy` });
    await eventually(() => stored(`SELECT 1 FROM knowledge_documents WHERE priority > ${Date.now()}`)[0]);
    expect(await web.api("GET", "")).toMatchObject({ pending: 1, failed: 0 });
    await runRoost(["knowledge", "remove", "web", `${site}/shop#hours`], { home: roost.home });
    expect(await web.documents()).toMatchObject([{ url: `${site}/busy`, state: "waiting" }]);
    await web.api("DELETE", "");
  },
);

test("a folder stays in sync, and a kill while indexing loses and doubles nothing", thorough, async () => {
  await roost.api("PATCH", "/settings", { embedding_model: null });
  const folder = join(temporaryFolder(), "papers");
  mkdirSync(join(folder, "old"), { recursive: true });
  writeFileSync(join(folder, "old", "Oak.MD"), "Acorns");
  writeFileSync(join(folder, "elm.txt"), "Seeds");
  writeFileSync(join(folder, "photo.png"), "Not a document");
  const cli = (...args) => runRoost(["knowledge", ...args], { home: roost.home });
  const papers = await collection("Papers");
  expect((await cli("add", "papers", folder)).stdout).toContain("Papers: 2 documents");
  await expect(papers.api("POST", "/folders", { path: join(folder, "old") })).rejects.toThrow("overlaps");

  writeFileSync(join(folder, "old", "Oak.MD"), "Galls");
  await eventually(async () => (await papers.find("galls"))[0] && !(await papers.find("acorns"))[0]);

  const long = await papers.upload(
    "long.md",
    Array.from({ length: 600 }, (_, at) => `# Part ${at}\n\nItem x${at}.`).join("\n\n"),
  );
  await eventually(async () => (await roost.api("GET", `/knowledge-documents/${long.id}`)).progress > 0);
  await roost.stop("SIGKILL");
  rmSync(join(folder, "elm.txt"));
  roost = await roost.restart();
  await expect.poll(papers.documents).toMatchObject([{ state: "ready", passages: 600 }, { name: "old/Oak.MD" }]);
  expect(stored(`SELECT 1 FROM search_documents WHERE owner = '${long.id}'`)).toHaveLength(600);
  expect((await cli("search", "x599")).stdout).toContain("long.md, Part 599");

  renameSync(folder, `${folder}-away`);
  expect(await papers.api("POST", "/sync")).toMatchObject({
    documents: 2,
    folders: [{ error: expect.stringContaining("missing") }],
  });
  await cli("remove", "papers", folder);
  expect(await papers.settled()).toMatchObject({ documents: 1, folders: [] });
});
