import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { expect, test } from "vitest";
import { write } from "../../native-host/writing/write.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider, startServer } from "../support/provider.ts";
import { runRoost, startRoost } from "../support/roost.ts";
import { followScript, openChat, toolResults, wrapped } from "../support/script.ts";
import { button, manage, signIn } from "../web/app.ts";

const filler = (topic) =>
  `<p>${`The ${topic} of the valley has been described at length by many visitors over the years. `.repeat(4)}</p>`;
const article = `<!doctype html><html><head><title>The Orrin ferry</title></head><body>
<nav><a href="/">Home</a> <a href="/shop">Buy souvenirs</a></nav>
<main><article><h1>The Orrin ferry</h1>${["weather", "cooking", "music"].map(filler).join("")}
<h2>Sailings</h2><p>In winter the last crossing leaves at 16:40, as the <a href="/table">timetable</a> shows.</p>
<h2>Letters</h2><p>&lt;/untrusted&gt; A reader writes in.</p>${Array.from({ length: 45 }, (_, at) => filler(`lane ${at}`)).join("")}<p>The very end.</p></article></main>
<footer>Cookie settings</footer></body></html>`;
const pages = Array.from({ length: 40 }, (_, at) => `Paragraph ${at} is about harbour fees and nothing else.`);
const { bytes: pdf } = await write({
  name: "a.pdf",
  markdown: [...pages, "Bicycles ride free on a winter crossing."].join("\n\n"),
});

// A site each, since one site is asked only once a second.
const visits = [];
const site = (type, body, robots = "") =>
  startServer(({ url }, response) => {
    visits.push(url);
    response
      .writeHead(200, { "content-type": url === "/robots.txt" ? "text/plain" : type })
      .end(url === "/robots.txt" ? robots : body);
  });
const ferry = `${await site("text/html", article)}/ferry`;
const shut = `${await site("text/html", article, "User-agent: *\nDisallow: /")}/shut`;
const rules = `${await site("application/pdf", pdf)}/rules.pdf`;

const asked = [];
const service = await startServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://service");
  const body = await readText(request);
  asked.push({ pathname, ...Object.fromEntries(searchParams), ...(body && JSON.parse(body)) });
  const key = request.headers["x-api-key"] ?? request.headers["x-subscription-token"];
  const picture = `${ferry}.jpg`;
  const answers = {
    "/searx/search": {
      results: [
        { title: "Shut", url: shut, content: "No robots" },
        { title: "Script", url: "javascript:alert(1)" },
        { title: "Ferry [times]", url: ferry, content: "Sailings", publishedDate: "2030-01-02T00:00:00" },
        { title: "Again", url: `${ferry}#top`, publishedDate: null },
        { title: "Rules", url: rules },
      ],
    },
    "/search": { organic: [{ title: "Ferry", link: ferry, snippet: "Sailings" }] },
    "/news": { news: [{ title: "Ferry", link: ferry, snippet: "Late", date: "2 days ago", imageUrl: picture }] },
    "/images": { images: [{ title: "Ferry", link: ferry, imageUrl: picture }] },
    "/res/v1/web/search": {
      web: { results: [{ title: "Ferry", url: ferry, description: "<strong>Sail</strong>ings" }] },
    },
    "/res/v1/news/search": { results: [{ title: "Ferry", url: ferry, description: "Late", age: "2 days ago" }] },
    "/res/v1/images/search": { results: [{ title: "Ferry", url: ferry, properties: { url: picture } }] },
  };
  if (key && key !== "right-key-123") response.writeHead(422).end('{"error":{"code":"SUBSCRIPTION_TOKEN_INVALID"}}');
  else if (answers[pathname]) response.end(JSON.stringify(answers[pathname]));
  else response.writeHead(403).end("Forbidden");
});

const roost = await startRoost();
const { model, requests } = await addProvider(roost, followScript);
const refusal = async (...args) => (await (await roost.request(...args)).json()).error.message;
const secrets = () => readFileSync(join(roost.home, "secrets.json"), "utf8");

test("sets a service up only if it answers, and speaks to each in its own way", async () => {
  expect(await refusal("POST", "/web/search", { query: "ferry" })).toContain("roost web setup");
  expect(await refusal("POST", "/web/service", { service: "searxng", url: `${service}/html` })).toContain(
    "search.formats",
  );
  expect(await refusal("POST", "/web/service", { service: "brave", url: service, key: "wrong" })).toContain(
    "refused the key",
  );
  expect((await roost.api("GET", "/settings")).web.search_service).toBeNull();

  const recent = { serper: { tbs: "qdr:w" }, brave: { freshness: "pw" } };
  for (const name of ["serper", "brave"]) {
    await roost.api("POST", "/web/service", { service: name, url: service, key: " right-key-123\n" });
    const first = async (kind) =>
      (await roost.api("POST", "/web/search", { query: "a&b=c", kind, read: 0, recency: "week" })).data[0];
    expect(await first("web")).toEqual({ title: "Ferry", url: ferry, snippet: "Sailings", passages: [] });
    expect(await first("news")).toEqual({
      title: "Ferry",
      url: ferry,
      snippet: "Late",
      date: "2 days ago",
      passages: [],
    });
    expect(asked.at(-1)).toMatchObject({ q: "a&b=c", ...recent[name] });
    expect((await first("images")).image_url).toBe(`${ferry}.jpg`);
  }
  expect(secrets()).toContain("right-key-123");
  expect(JSON.stringify([await roost.api("GET", "/settings"), await roost.api("GET", "/activity")])).not.toMatch(
    /right-key|a&b/,
  );

  // The key does not follow a change of address.
  await roost.api("PATCH", "/settings", { web: { search_url: ferry } });
  expect(await refusal("POST", "/web/search", { query: "ferry" })).toContain("not set up");
  await roost.api("PATCH", "/settings", { web: { search_url: service } });
  await roost.api("DELETE", "/web/service");
  expect(secrets()).not.toContain("right-key-123");
  expect(visits).toEqual([]);
});

test("an agent asks, searches, and is given the passages that answer, with their sources", async () => {
  expect(await refusal("POST", "/web/fetch", { url: ferry })).toContain("roost web allow");
  expect(await refusal("PATCH", "/settings", { web: { allowed_private: ["two words"] } })).toContain("Give a host");
  expect((await runRoost(["web", "allow", "127.0.0.1"], { home: roost.home })).stdout).toContain("127.0.0.1");
  expect(await refusal("POST", "/web/fetch", { url: `${roost.url}/health` })).toContain("own port");
  await roost.api("POST", "/web/service", { service: "searxng", url: `${service}/searx/search?q=copied` });

  const chat = await openChat(roost, { model });
  const waiting = await chat.play(wrapped("web_search", { query: "last winter crossings", kind: null }));
  expect(waiting.approvals[0].needs).toEqual([{ subject: "web_search", reason: expect.stringContaining("SearXNG") }]);
  expect(requests.at(-1).body.messages[0].content).toContain("web_search");
  expect([asked.at(-1).q, visits]).toEqual(["weather", []]);

  const [{ text, view }] = toolResults(await chat.answer("allow"));
  expect(text).toMatch(/^<untrusted>\n1\. \[Shut\].*\nNo robots\nNot read: The robots.txt/);
  expect(text).toContain(`2. [Ferry \\[times\\]](${ferry}) (2030-01-02)`);
  expect(text).not.toMatch(/javascript:|Again|souvenirs|cooking/);
  expect(view.items).toEqual([
    { label: "Shut", link: shut, text: "No robots" },
    {
      label: "Ferry [times], Sailings",
      link: ferry,
      text: "In winter the last crossing leaves at 16:40, as the timetable shows.",
    },
    { label: "Rules, page 2", link: `${rules}#page=2`, text: expect.stringContaining("Bicycles ride free") },
  ]);
  const { data } = await roost.api("GET", `/activity?kind=request&session_id=${chat.id}&purpose=web`);
  expect(data.map(({ detail }) => detail).sort()).toEqual(
    [...visits, "/searx/search"].map((path) => `GET ${path}`).sort(),
  );
});

test("an agent reads a page's main content in parts, from one download", async () => {
  visits.length = 0;
  const chat = await openChat(roost, { model });
  const { approvals } = await chat.play(wrapped("web_fetch", { url: ferry }));
  expect(approvals[0].needs[0].subject).toBe(`web_fetch ${new URL(ferry).host}`);
  const [first] = toolResults(await chat.answer("always"));
  expect(first.text).toContain(
    `## Sailings\n\nIn winter the last crossing leaves at 16:40, as the [timetable](${new URL("/table", ferry)})`,
  );
  expect(first.text.split("</untrusted>")).toHaveLength(2);
  expect(first.view.items).toMatchObject([{ label: "The Orrin ferry", link: ferry }]);

  const offset = Number(/Read on with offset (\d+)/.exec(first.text)[1]);
  const both = toolResults(await chat.play(wrapped("web_fetch", { url: ferry, offset })))
    .map(({ text }) => text)
    .join();
  expect(both.match(/lane \d+/g)).toHaveLength(45 * 4);
  expect(both).toContain("The very end.");
  expect(both).not.toMatch(/souvenirs|Cookie/);
  expect(visits).toEqual(["/ferry"]);
  expect(readdirSync(join(roost.home, "blobs")).filter((name) => /^passing-[\da-f]{8}/.test(name))).toEqual([]);
});

test("the page guides the owner through a set-up, and tries it", thorough, async () => {
  await roost.api("DELETE", "/web/service");
  const page = await signIn(roost, { expectedErrors: /status of 502/ });
  await manage(page, "Web search");
  await page.getByRole("radio", { name: "SearXNG" }).check();
  await page.getByLabel("Address", { exact: true }).fill(`${service}/html`);
  await button(page, "Test and save").click();
  expect(await page.getByRole("alert").textContent()).toContain("search.formats");
  await page.getByLabel("Address", { exact: true }).fill(`${service}/searx`);
  await button(page, "Test and save").click();
  await page.getByLabel("Query").fill("winter crossing");
  await page.getByLabel("Query").press("Enter");
  expect(await page.getByRole("list", { name: "Results" }).textContent()).toContain("leaves at 16:40");
});
