import type { Command } from "commander";
import { sessionRoutes as routes } from "../contracts/sessions.ts";
import { seeThrough } from "./chat/ask.ts";
import { Conversation } from "./chat/conversation.ts";
import { describeMessages } from "./chat/describe.ts";
import { surroundings } from "./chat/open.ts";
import { withServer } from "./connection.ts";
import type { Machine } from "./machine.ts";
import { findAgent, findChat, findProject, shortId } from "./names.ts";
import { columns, localTime, type Output, oneLine, print } from "./output.ts";

export function addChatsCommands(program: Command, machine: Machine): void {
  const chats = program.command("chats").description("list, search, read, stop and erase chats");
  chats
    .command("list", { isDefault: true })
    .alias("ls")
    .description("list chats, most recently active first")
    .option("-a, --agent <agent>", "only one agent's")
    .option("-p, --project <project>", "only one project's")
    .option("--limit <number>", "the most chats to show", Number, 20)
    .option("--json", "print JSON")
    .action((options: Output & { agent?: string; project?: string; limit: number }) =>
      withServer(machine, async (client) => {
        const agent_id = options.agent && (await findAgent(client, options.agent)).id;
        const project_id = options.project && (await findProject(client, options.project)).id;
        const { data } = await client.call(routes.list, { query: { agent_id, project_id, limit: options.limit } });
        const rows = data.map(({ id, updated_at, state, source, title }) => [
          shortId(id),
          localTime(updated_at),
          state,
          source,
          oneLine(title ?? ""),
        ]);
        const table = columns([["ID", "ACTIVE", "STATE", "SOURCE", "TITLE"], ...rows]);
        print(options, { data }, data[0] ? table : "There is no such chat yet. Start one with `roost chat`.");
      }),
    );

  chats
    .command("search")
    .description("find messages by their words, best first")
    .argument("<words...>")
    .option("--json", "print JSON")
    .action(async (words: string[], output: Output) => {
      const found = await withServer(machine, (client) =>
        client.call(routes.search, { query: { q: words.join(" ") } }),
      );
      const rows = found.data.map((hit) => [shortId(hit.session_id), oneLine(hit.title ?? ""), oneLine(hit.text)]);
      print(output, found, rows[0] ? columns([["CHAT", "TITLE", "PASSAGE"], ...rows]) : "No chat has these words.");
    });

  const onChat = (name: string, description: string): Command =>
    chats
      .command(name)
      .description(description)
      .argument("<chat>", "an id or a title from `roost chats`")
      .option("--json", "print JSON");

  onChat("show", "print a chat").action(async (given: string, output: Output) => {
    const view = await withServer(machine, (client) => findChat(client, given));
    print(output, view, describeMessages(view.messages) || "This chat is empty.");
  });

  onChat("export", "print a chat as Markdown").action((given: string, output: Output) =>
    withServer(machine, async (client) => {
      const view = await findChat(client, given);
      const file = await client.download(routes.export, { params: { id: view.id } });
      print(output, view, (await new Response(file).text()).trimEnd());
    }),
  );

  onChat("cancel", "stop its turn, and keep what it wrote").action((given: string, output: Output) =>
    withServer(machine, async (client) => {
      const { id, state } = await findChat(client, given);
      await client.call(routes.cancel, { params: { id } });
      print(output, { cancelled: state !== "idle" }, state === "idle" ? "Nothing was running." : "Cancelled.");
    }),
  );

  onChat("resume", "go on with a turn that paused or failed, and show it").action((given: string, output: Output) =>
    withServer(machine, async (client) => {
      const conversation = new Conversation(await findChat(client, given), surroundings(machine, output));
      await seeThrough(conversation, conversation.act("resume"), output);
    }),
  );

  onChat("rm", "erase a chat for good").action((given: string, output: Output) =>
    withServer(machine, async (client) => {
      const { id, title } = await findChat(client, given);
      await client.call(routes.remove, { params: { id } });
      print(output, { removed: id }, `Erased "${oneLine(title ?? id)}".`);
    }),
  );
}
