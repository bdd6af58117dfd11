import { startChat, whenIdle } from "../support/chats.ts";
import { addProvider, startServer } from "../support/provider.ts";
import { eventually } from "../support/roost.ts";
import { followScript, script, wrapped } from "../support/script.ts";

/** Stores one of each thing that names no folder. Resolves with the paths that show them, whose answers do not age. */
export async function furnish(roost) {
  const { api } = roost;
  const paths = ["/providers", "/destinations", "/outbox"];
  const add = async (path, body) => {
    const made = await api("POST", path, body);
    paths.push(`${path}/${made.id}`);
    return made;
  };
  const { model } = await addProvider(roost, followScript);
  const { id: agent_id } = await add("/agents", {
    name: "Keeper",
    model,
    denied: ["rm"],
    sandbox_options: { allowed_hosts: ["pypi.org"] },
  });
  const { id: project_id } = await add("/projects", { name: "Hives", instructions: "Be brief." });
  const chat = await startChat(roost, { agent_id, project_id }, `Bees ${script(wrapped("agents_list"), "Noted.")}`);
  await whenIdle(roost, chat);
  paths.push(`/sessions/${chat}`);
  await add("/schedules", {
    name: "Far off",
    instructions: "Look.",
    at: "2099-01-01T00:00:00Z",
    timezone: "UTC",
    agent_id,
  });
  await add("/tasks", {
    goal: "Weigh the hives",
    agent_id,
    dry_run: true,
    steps: [{ title: "Weigh", instructions: "Weigh them.", criteria: "They are weighed." }],
  });
  await api("POST", "/keys", { name: "laptop", scopes: ["providers"] });
  const channel = await api("POST", "/channels", {
    kind: "webhook",
    api_root: await startServer((_request, response) => response.end()),
    agent_id,
    allow_senders: ["door"],
    allow_rooms: ["door"],
  });
  await api("POST", "/destinations", { name: "door", channel_id: channel.id, room: "door" });
  await api("POST", "/mcp/servers", { name: "notes", command: "absent", enabled: false });
  paths.push("/keys", "/mcp/servers");

  const rule = await add("/rules", {
    name: "Door",
    on: "webhook",
    action: "notify",
    where: [{ fact: "body.state", value: "open" }],
  });
  await api("POST", `/rules/${rule.id}/webhook`, { state: "open" }, { "x-roost-secret": rule.secret });
  await eventually(async () => (await api("GET", `/rules/${rule.id}/runs`)).data[0]);
  await api("POST", "/pools", { name: "small", members: [model] });
  await api("POST", "/coders", { id: "mine", name: "Mine", command: "absent" });
  paths.push(`/rules/${rule.id}/runs`, "/pools");
  return paths;
}
