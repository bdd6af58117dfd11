/** Real coding agents against Roost. They are too large to depend on: set CODING_AGENTS to the folder that holds them. */
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { startScripted } from "./clients.ts";

const programs = process.env.CODING_AGENTS;
const task = "In note.txt, change red to green.";

describe.skipIf(!programs)("a coding agent finishes a file edit", () => {
  let scripted: Awaited<ReturnType<typeof startScripted>>;
  beforeAll(async () => {
    scripted = await startScripted();
    await scripted.roost.api("PATCH", "/settings", { default_model: scripted.model });
  });

  /** The model makes `steps(path)` one a turn, and the agent must carry them out. */
  async function edit(program, args, env, steps) {
    const [home, cwd] = [temporaryFolder(), temporaryFolder()];
    const path = join(cwd, "note.txt");
    writeFileSync(path, "The door is red.\n");
    scripted.willAnswer(({ messages, tools }) => {
      const step = tools?.length && steps(path)[messages.filter(({ role }) => role === "tool").length];
      return step ? [{ reasoning: "One step." }, step] : ["It is green now."];
    });
    const running = promisify(execFile)(join(programs, program), args, {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, PWD: cwd, ...env },
      timeout: 100_000,
    });
    running.child.stdin.end();
    expect((await running).stdout).toContain("It is green now.");
    expect(readFileSync(path, "utf8")).toBe("The door is green.\n");
  }

  const patch = "*** Begin Patch\n*** Update File: note.txt\n@@\n-The door is red.\n+The door is green.\n*** End Patch";

  // For its vendor's own model, Codex offers one custom tool that runs a script.
  test.each([
    [["--model", "default"], { call: "exec_command", arguments: { cmd: `apply_patch <<'END'\n${patch}\nEND` } }],
    [[], { call: "exec", arguments: { input: `await tools.apply_patch(${JSON.stringify(patch)})` } }],
  ])("Codex %j, through Responses", (model, step) => {
    const settings = {
      model_provider: '"roost"',
      "model_providers.roost": `{name = "Roost", base_url = "${scripted.roost.url}/v1"}`,
      check_for_update_on_startup: false,
      "analytics.enabled": false,
      "feedback.enabled": false,
      "features.plugins": false,
    };
    const options = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const args = ["exec", "--skip-git-repo-check", "--sandbox", "workspace-write", ...model, ...options, task];
    return edit("codex", args, {}, () => [step]);
  });

  test("opencode, through Chat Completions", () => {
    const roost = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${scripted.roost.url}/v1` },
      models: { default: {} },
    };
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { roost }, enabled_providers: ["roost"], share: "disabled" }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    };
    return edit("opencode", ["run", "--pure", "--model", "roost/default", task], env, (filePath) => [
      { call: "read", arguments: { filePath } },
      { call: "edit", arguments: { filePath, oldString: "red", newString: "green" } },
    ]);
  });

  test("Claude Code, through Messages, with no model named", () => {
    const env = {
      ANTHROPIC_BASE_URL: scripted.roost.url,
      ANTHROPIC_AUTH_TOKEN: "placeholder",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
    return edit("claude", ["--permission-mode", "acceptEdits", "--print", task], env, (file_path) => [
      { call: "Read", arguments: { file_path } },
      { call: "Edit", arguments: { file_path, old_string: "red", new_string: "green" } },
    ]);
  });
});
