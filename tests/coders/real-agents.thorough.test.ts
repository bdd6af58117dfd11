/** The real programs, each with a home of its own and no address but Roost's. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { processTree, survivors } from "../support/processes.ts";
import { addProvider, startServer } from "../support/provider.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { call, openChat } from "../support/script.ts";

function install(name, ...packages) {
  const prefix = join(homedir(), ".cache/roost-tests", name);
  const programs = join(prefix, "node_modules/.bin");
  if (!existsSync(programs))
    execFileSync("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", ...packages]);
  return programs;
}

let roost: Awaited<ReturnType<typeof startRoost>>;
let provider: Awaited<ReturnType<typeof addProvider>>;
let steps = [];

async function confine(coder, more, settings) {
  const HOME = temporaryFolder();
  const folders = ["CONFIG", "DATA", "CACHE", "STATE"].map((kind) => [`XDG_${kind}_HOME`, join(HOME, kind)]);
  const nowhere = await startServer((_request, response) => response.writeHead(404).end());
  const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "npm_config_registry"].map((name) => [
    name,
    nowhere,
  ]);
  const env = {
    HOME,
    ...Object.fromEntries([...folders, ...proxies]),
    NO_PROXY: "127.0.0.1",
    no_proxy: "127.0.0.1",
    ...more,
  };
  await roost.api("PATCH", `/coders/${coder}`, { env, ...settings });
}

beforeAll(async () => {
  const programs = [
    install("opencode-1.19.5", "opencode-ai@1.19.5"),
    install("acp-adapters-1", "@agentclientprotocol/codex-acp@2.14.1", "@agentclientprotocol/claude-agent-acp@0.117.1"),
  ];
  // The agents must not find the settings of whoever runs the tests.
  const cleared = Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (name.startsWith("ROOST_") ? [] : [[name, undefined]])),
  );
  roost = await startRoost({
    env: { ...cleared, HOME: temporaryFolder(), PATH: [...programs, process.env.PATH].join(delimiter) },
  });
  // A request with no tools is for a title.
  provider = await addProvider(roost, ({ tools }) => (tools?.[0] ? [steps.shift() ?? "Done."].flat() : ["A title"]), {
    window: 200_000,
  });
}, 600_000);

const lastRequest = () => provider.requests.findLast(({ body }) => body.tools?.[0]).body;

test("opencode edits a file through an approval, and resumes its thread after a restart", async () => {
  const quiet = { OPENCODE_DISABLE_DEFAULT_PLUGINS: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1" };
  await confine("opencode", quiet, { roost_models: true, roost_tools: true });
  await roost.api("PATCH", "/mcp/exposure", { tools: ["web_fetch"] });
  const folder = temporaryFolder();
  const filePath = join(folder, "greeting.txt");
  writeFileSync(filePath, "Hello, world\n");
  const chat = await openChat(
    roost,
    { backend: "opencode", working_folder: folder, model: "scripted/model", approval: "ask" },
    120_000,
  );

  steps = [
    [{ reasoning: "Read it first." }, "Looking.", call("read", { filePath })],
    call("todowrite", { todos: [{ content: "Greet the heron", status: "in_progress", priority: "high" }] }),
    call("edit", { filePath, oldString: "world", newString: "heron" }),
    call("bash", { command: "touch made", description: "Make a file" }),
    "It greets the heron now.",
  ];
  const asked = await chat.post("messages", { text: "Greet the heron" });
  expect([asked.error, asked.todos]).toEqual([null, [{ text: "Greet the heron", done: false }]]);
  expect(asked.approvals).toMatchObject([{ tool: "coder_edit", preview: expect.stringContaining("+Hello, heron") }]);
  expect(readFileSync(filePath, "utf8")).toBe("Hello, world\n");
  expect((await chat.answer("allow")).approvals).toMatchObject([{ arguments: { command: "touch made" } }]);
  const done = await chat.answer("allow");
  expect([readFileSync(filePath, "utf8"), existsSync(join(folder, "made"))]).toEqual(["Hello, heron\n", true]);
  expect(done.messages.at(-1).text).toBe("It greets the heron now.");
  expect(lastRequest().tools.map((tool) => tool.function.name)).toContain("roost_web_fetch");

  const tree = processTree(roost.pid);
  roost = await roost.restart("SIGKILL");
  await eventually(() => survivors(tree).length === 0);
  steps = [call("bash", { command: "rm made", description: "Remove it" })];
  await chat.post("messages", { text: "Now remove the other file" });
  // Its own calls are in the request, and no transcript of Roost's, so the thread is the same.
  const { messages } = lastRequest();
  expect(messages.flatMap(({ tool_calls = [] }) => tool_calls.map((one) => one.function.name))).toEqual([
    "read",
    "todowrite",
    "edit",
    "bash",
  ]);
  expect(JSON.stringify(messages)).not.toContain("<conversation>");
  expect(await chat.answer("deny")).toMatchObject({ state: "idle", error: null });
  expect(existsSync(join(folder, "made"))).toBe(true);
}, 300_000);

test.each([
  [
    "codex",
    (path) =>
      call("exec_command", {
        cmd: `touch ${path}`,
        sandbox_permissions: "require_escalated",
        justification: "To make it",
      }),
  ],
  ["claude-code", (path) => call("Write", { file_path: path, content: "made\n" })],
])(
  "the adapter of %s offers its sign-in, works on Roost's models through an approval, and resumes",
  async (backend, making) => {
    await confine(backend, {}, { roost_models: true });
    const offered = await roost.api("POST", `/coders/${backend}/check`);
    expect([offered.resumes, offered.sign_in.length > 0]).toEqual([true, true]);
    const folder = temporaryFolder();
    const chat = await openChat(
      roost,
      { backend, working_folder: folder, model: "scripted/model", approval: "ask" },
      60_000,
    );
    steps = [making(join(folder, "made")), "Made."];
    const asked = await chat.post("messages", { text: "Make a file" });
    expect([asked.error, asked.approvals.length, existsSync(join(folder, "made"))]).toEqual([null, 1, false]);
    expect((await chat.answer("allow")).messages.at(-1).text).toBe("Made.");
    expect(existsSync(join(folder, "made"))).toBe(true);

    roost = await roost.restart("SIGKILL");
    expect((await chat.post("messages", { text: "And now?" })).messages.at(-1).text).toContain("Done.");
    expect(lastRequest().messages.filter(({ role }) => role === "tool")).toHaveLength(1);
  },
  300_000,
);
