/** Finds the browser that the web tests drive, and installs one if the machine has none. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"];
  const candidates = [
    ...names.flatMap((name) => folders.map((folder) => join(folder, name))),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    chromium.executablePath(),
  ];
  return process.env.CHROMIUM ?? candidates.find((candidate) => existsSync(candidate));
}

export function ensureChromium(): void {
  if (findChromium()) return;
  console.log("Installing Chromium for the web tests.");
  const run = (command: string, ...args: string[]): unknown =>
    execFileSync(command, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  // A bare Debian container also lacks the libraries that Playwright's build needs, and the package brings them.
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", "chromium");
  } else {
    run("playwright-core", "install", "--no-shell", "chromium");
  }
}
