import { beforeAll, expect, test } from "vitest";
import { thorough } from "../support/lanes.ts";
import { startServer } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { button, manage, signIn, until } from "./app.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
beforeAll(async () => {
  roost = await startRoost();
});

async function openAccess(options = {}) {
  const page = await signIn(roost, options);
  await manage(page, "Access");
  return page;
}

test("a new key is shown once, shows its last use, and stops working when revoked", async () => {
  const page = await openAccess();
  await button(page, "New key").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("Laptop");
  await dialog.getByRole("checkbox", { name: /^Agents/ }).check();
  await dialog.getByLabel("Expires").selectOption("In a week");
  await button(page, "Create key").click();
  const key = await page.getByText(/^roost_key_/).textContent();
  const use = async () => (await fetch(`${roost.url}/agents`, { headers: { "x-api-key": key } })).status;
  expect(await use()).toBe(200);
  await page.reload();
  await page.getByText(/last used .* expires /).waitFor();
  expect(await page.content()).not.toContain(key);
  await button(page, "Revoke Laptop").click();
  await button(page, "Revoke").click();
  await page.getByText("No keys yet.").waitFor();
  expect(await use()).toBe(401);
});

test("origins and the rate limit are set on the page, and a bad origin is explained", thorough, async () => {
  const page = await openAccess({ expectedErrors: /400/ });
  const stored = () => roost.api("GET", "/access");
  for (const origin of ["tauri://localhost", "*"]) {
    await page.getByLabel("Allowed origins").fill(origin);
    await page.getByLabel("Allowed origins").press("Enter");
    await button(page, "Remove tauri://localhost").waitFor();
    if (origin !== "*") await until(() => page.getByLabel("Allowed origins").inputValue()).toBe("");
  }
  await page.getByRole("alert").filter({ hasText: "Give an origin such as" }).waitFor();
  await page.getByLabel("Requests a minute").fill("30");
  await button(page, "Save").click();
  await until(stored).toMatchObject({ allowed_origins: ["tauri://localhost"], requests_per_minute: 30 });
  await button(page, "Remove tauri://localhost").click();
  await until(stored).toMatchObject({ allowed_origins: [] });
});

test("in a signed-in browser, an allowed page reads models with a key but gets nothing with the cookie", async () => {
  const app = await startServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end());
  const { key } = await roost.api("POST", "/keys", { name: "app" });
  const browser = (await signIn(roost)).context().browser();
  const page = await browser.newPage();
  await page.goto((await roost.api("POST", "/sign-in-links")).url);
  await page.goto(app);
  const call = (path, init) =>
    page.evaluate(
      ([url, init]) =>
        fetch(url, init).then(
          ({ status, headers }) => [status, headers.has("x-ratelimit-limit")],
          () => "blocked",
        ),
      [roost.url + path, init],
    );
  const withKey = { headers: { authorization: `Bearer ${key}` } };
  expect(await call("/v1/models", withKey)).toBe("blocked");
  await roost.api("PATCH", "/access", { allowed_origins: [app] });
  expect(await call("/v1/models", withKey)).toEqual([200, true]);
  await call("/agents", { method: "POST", credentials: "include", body: '{"name":"Planted"}' });
  expect((await roost.api("GET", "/agents")).data.map(({ name }) => name)).toEqual(["Roost"]);
  await page.close();
});
