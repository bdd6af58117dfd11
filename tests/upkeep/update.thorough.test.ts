import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startChat } from "../support/chats.ts";
import { projectRoot, temporaryFolder } from "../support/folders.ts";
import { standIns } from "../support/programs.ts";
import { runRoost, startRoost } from "../support/roost.ts";

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=Maker", "-c", "user.email=maker@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

test.runIf(process.platform === "linux")(
  "a clone is backed up, updated and restarted, and goes back from a version that does not build",
  { timeout: 600_000 },
  async () => {
    const [upstream, clone] = [temporaryFolder(), temporaryFolder()];
    git(upstream, "clone", projectRoot, ".");
    git(upstream, "checkout", "-B", "release");
    git(clone, "clone", upstream, ".");
    symlinkSync(join(projectRoot, "node_modules"), join(clone, "node_modules"));
    cpSync(join(projectRoot, "dist"), join(clone, "dist"), { recursive: true });
    const system = standIns({ systemctl: "case $2 in restart) echo >> restarts;; is-active) echo active;; esac" });
    const options = { command: [process.execPath, join(clone, "bin/roost.js")], env: { PATH: system.PATH } };
    const roost = await startRoost(options);
    const chat = await startChat(roost, { title: "Kept" });
    const cli = (...args) => runRoost(args, { ...options, home: roost.home });
    expect((await cli("update")).stdout).toContain("is the newest");

    const manifest = JSON.parse(readFileSync(join(upstream, "package.json"), "utf8"));
    writeFileSync(join(upstream, "package.json"), JSON.stringify({ ...manifest, version: "99.0.0" }));
    git(upstream, "commit", "-am", "Grow feathers");
    expect((await cli("update", "--check")).stdout).toMatch(/99\.0\.0 .* is available.\n {2}Grow feathers/);
    expect((await cli("update")).stderr).toContain("Add --yes");
    appendFileSync(join(clone, "README.md"), "Mine");
    expect((await cli("update", "--yes")).stderr).toContain("changes of your own");
    git(clone, "checkout", "README.md");
    await roost.api("PATCH", "/settings", { local_only: true });
    expect((await cli("update", "--check")).stderr).toMatch(/local.only/i);
    await roost.api("PATCH", "/settings", { local_only: false });

    const { backup, restarted } = JSON.parse((await cli("update", "--yes", "--json")).stdout);
    await roost.finished;
    expect([existsSync(backup), restarted, (await cli("version")).stdout]).toEqual([true, true, "99.0.0\n"]);

    const good = git(clone, "rev-parse", "HEAD");
    appendFileSync(join(upstream, "worker.ts"), "not TypeScript at all");
    git(upstream, "commit", "-am", "Break it");
    expect((await cli("update", "--yes")).stderr).toContain("the version before is back");
    expect([git(clone, "rev-parse", "HEAD"), readFileSync(join(system.folder, "restarts"), "utf8")]).toEqual([
      good,
      "\n\n",
    ]);
    const after = await startRoost({ ...options, home: roost.home });
    expect((await after.api("GET", `/sessions/${chat}`)).title).toBe("Kept");
    expect((await after.api("GET", "/activity?kind=request")).data.map(({ purpose }) => purpose)).toContain("update");
  },
);
