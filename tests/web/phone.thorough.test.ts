import { once } from "node:events";
import { connect } from "node:net";
import { createServer } from "node:tls";
import { decode } from "fast-png";
import jsQR from "jsqr";
import { expect, onTestFinished, test } from "vitest";
import { newCertificate } from "../../native-host/peers/certificate.ts";
import { openPage } from "../support/browser.ts";
import { runRoost, startRoost } from "../support/roost.ts";
import { shellEnv } from "../terminals/viewer.ts";
import { answers, button, command, messageBox, scriptModel, signIn, until } from "./app.ts";
import { audit } from "./axe.ts";

const roost = await startRoost({ env: shellEnv() });
await roost.api("PATCH", "/access", { allowed_hosts: ["study.test"] });
await scriptModel(roost, async function* () {
  yield "Hello, phone.";
});
const { port } = new URL(roost.url);

const phone = {
  viewport: { width: 390, height: 844 },
  isMobile: true,
  hasTouch: true,
  ignoreHTTPSErrors: true,
  args: ["--host-resolver-rules=MAP study.test 127.0.0.1", "--no-proxy-server"],
  expectedErrors: /401|WebSocket/,
};

function scan(png) {
  const { width, height, data, channels } = decode(png);
  const rgba = Uint8ClampedArray.from({ length: width * height * 4 }, (_, at) => data[(at >> 2) * channels]);
  return jsQR(rgba, width, height).data;
}

test("a phone scans the code in plain HTTP, chats, copies and uses a terminal, until it is signed out", {
  timeout: 400_000,
}, async () => {
  const desk = await signIn(roost);
  // Without --host, Roost offers a name only as a proxy's.
  const origin = `http://study.test:${port}`;
  await desk.route("**/devices/origins", (route) => route.fulfill({ json: { data: [origin] } }));
  await command(desk, "Access");
  await button(desk, "Sign in a phone").click();
  await desk.getByRole("textbox", { name: "Name" }).fill("Pixel");
  await button(desk, "Show the code").click();
  const url = scan(await desk.getByRole("img", { name: /QR code/ }).screenshot());
  await desk.getByText("This address is plain HTTP").waitFor();
  await audit(desk, "The code", "[role=dialog]");

  const page = await openPage(url, phone);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await desk.getByRole("dialog").waitFor({ state: "detached" });
  await messageBox(page).fill("Hello");
  await page.getByRole("button", { name: /^Send/ }).click();
  await answers(page).getByText("Hello, phone.").waitFor();
  await answers(page).getByRole("button", { name: /^Copy/ }).click();
  await button(page, "Copied").waitFor();
  await messageBox(page).press("ControlOrMeta+V");
  await until(() => messageBox(page).inputValue()).toBe("Hello, phone.");
  const chat = page.url();

  await page.goto(`${origin}/ui/access`);
  await page.getByText("Last used").waitFor();
  const paths = await desk.locator("nav[aria-label=Manage] a").evaluateAll((all) => all.map((one) => one.pathname));
  expect(paths.length).toBeGreaterThan(20);
  for (const path of paths) {
    await page.evaluate((path) => history.pushState(null, "", path), path);
    await page.getByRole("heading", { level: 1 }).first().waitFor();
    await until(() => page.getByText("Loading…").count()).toBe(0);
  }

  await page.goto(chat);
  await messageBox(page).waitFor();
  await button(page, "Terminals").click();
  await until(() => page.locator(".xterm-rows").textContent()).toMatch(/[$#]\s/);
  await page.keyboard.insertText("echo phone-$((1 + 1))");
  await page.keyboard.press("Enter");
  await page.getByText("phone-2").waitFor();

  const late = await openPage(url, phone);
  await late.getByText("That code was used or has expired").waitFor();

  await audit(desk, "A device");
  await button(desk, "Sign out Pixel").click();
  await button(desk, "Sign out").click();
  await page.getByText("This device is signed out").waitFor();
});

test("behind a TLS proxy, with the command line's link", async () => {
  const proxy = createServer(await newCertificate(), (outer) => {
    const inner = connect(Number(port), "127.0.0.1").on("error", () => outer.destroy());
    outer
      .on("error", () => inner.destroy())
      .pipe(inner)
      .pipe(outer);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void proxy.close());
  await once(proxy, "listening");
  const cli = async (...args) => (await runRoost(args, { home: roost.home })).stdout;
  const origin = `https://study.test:${proxy.address().port}`;
  const page = await openPage(/https:\S+code=\w+/.exec(await cli("ui", "--phone", "--origin", origin))[0], phone);
  await messageBox(page).fill("Hello");
  await page.getByRole("button", { name: /^Send/ }).click();
  await answers(page).getByText("Hello, phone.").waitFor();
  expect(await cli("devices")).toContain(origin);
  expect(await cli("devices", "sign-out", "Phone")).toContain("Signed out");
  await page.getByText("This device is signed out").waitFor();
});
