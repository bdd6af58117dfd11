/** Every command, by the names that it adds. Loading them all would cost each start time, and a server memory. */
import type { Command } from "commander";
import type { Machine } from "./machine.ts";

type Group = () => Promise<(program: Command, machine: Machine) => void>;

const mcpCommands: Group = async () => {
  const [client, server] = await Promise.all([import("./mcp/index.ts"), import("./mcp-server/index.ts")]);
  return (program, machine) => {
    const mcp = program.command("mcp").description("use MCP servers, or be one");
    client.addMcpCommands(mcp, machine);
    server.addMcpServerCommands(mcp, machine);
  };
};

const modelCommands: Group = async () => {
  const [{ addModelCommands }, { withModels }] = await Promise.all([
    import("./models/index.ts"),
    import("./connection.ts"),
  ]);
  return (program, machine) => addModelCommands(program, (use) => withModels(machine, use));
};

/** In the order of the help. */
const groups: Record<string, Group> = {
  devices: async () => (await import("./devices.ts")).addDeviceCommands,
  "serve ui": async () => (await import("./serve.ts")).addServeCommands,
  host: async () => (await import("./host.ts")).addHostCommands,
  service: async () => (await import("./service.ts")).addServiceCommands,
  chat: async () => (await import("./chat/chat.ts")).addChatCommand,
  ask: async () => (await import("./chat/ask.ts")).addAskCommand,
  chats: async () => (await import("./chats.ts")).addChatsCommands,
  inbox: async () => (await import("./inbox.ts")).addInboxCommand,
  "approvals grants": async () => (await import("./approvals.ts")).addApprovalCommands,
  "changes undo": async () => (await import("./changes.ts")).addChangeCommands,
  agents: async () => (await import("./agents.ts")).addAgentCommands,
  sandbox: async () => (await import("./sandbox/index.ts")).addSandboxCommands,
  memory: async () => (await import("./memory/index.ts")).addMemoryCommands,
  read: async () => (await import("./read.ts")).addReadCommand,
  schedules: async () => (await import("./schedules.ts")).addScheduleCommands,
  peers: async () => (await import("./peers.ts")).addPeerCommands,
  pools: async () => (await import("./pools.ts")).addPoolCommands,
  rules: async () => (await import("./rules.ts")).addRuleCommands,
  watchers: async () => (await import("./watchers.ts")).addWatcherCommands,
  "channels destinations outbox": async () => (await import("./channels/index.ts")).addChannelCommands,
  tasks: async () => (await import("./tasks.ts")).addTaskCommands,
  teams: async () => (await import("./teams/index.ts")).addTeamCommands,
  terminals: async () => (await import("./terminals/index.ts")).addTerminalCommands,
  coders: async () => (await import("./coders.ts")).addCoderCommands,
  heartbeat: async () => (await import("./heartbeat.ts")).addHeartbeatCommands,
  db: async () => (await import("./db.ts")).addDatabaseCommands,
  web: async () => (await import("./web.ts")).addWebCommands,
  computer: async () => (await import("./computer.ts")).addComputerCommands,
  "dictate tray desktop": async () => (await import("./desktop/index.ts")).addDesktopCommands,
  "transcribe speak voice": async () => (await import("./voice/index.ts")).addVoiceCommands,
  write: async () => (await import("./write.ts")).addWriteCommand,
  query: async () => (await import("./query.ts")).addQueryCommand,
  connectors: async () => (await import("./connectors.ts")).addConnectorCommands,
  extensions: async () => (await import("./extensions.ts")).addExtensionCommands,
  knowledge: async () => (await import("./knowledge.ts")).addKnowledgeCommands,
  methods: async () => (await import("./methods.ts")).addMethodCommands,
  privacy: async () => (await import("./privacy/index.ts")).addPrivacyCommands,
  mcp: mcpCommands,
  tools: async () => (await import("./plugins/index.ts")).addPluginCommands,
  skills: async () => (await import("./skills/index.ts")).addSkillCommands,
  "claude-plugins": async () => (await import("./claude-plugins/index.ts")).addClaudePluginCommands,
  run: async () => (await import("./run.ts")).addRunCommand,
  "list ls show search found pull rm": modelCommands,
  providers: async () => (await import("./providers.ts")).addProviderCommands,
  keys: async () => (await import("./keys.ts")).addKeyCommands,
  encryption: async () => (await import("./encryption.ts")).addEncryptionCommands,
  activity: async () => (await import("./activity.ts")).addActivityCommands,
  "usage budgets": async () => (await import("./usage.ts")).addUsageCommands,
  "local-only": async () => (await import("./local-only.ts")).addLocalOnlyCommand,
  config: async () => (await import("./config.ts")).addConfigCommands,
  secret: async () => (await import("./secret.ts")).addSecretCommand,
  "backup restore": async () => (await import("./backup.ts")).addBackupCommands,
  storage: async () => (await import("./storage.ts")).addStorageCommands,
  update: async () => (await import("./update.ts")).addUpdateCommand,
  doctor: async () => (await import("./doctor.ts")).addDoctorCommand,
  connect: async () => (await import("./connect.ts")).addConnectCommand,
  "status stop version": async () => (await import("./status.ts")).addStatusCommands,
};

/** The one that has this command. Help, and a guess at a mistyped name, need them all. */
export function groupsFor(command = ""): Group[] {
  const own = Object.entries(groups).find(([names]) => names.split(" ").includes(command));
  return own ? [own[1]] : Object.values(groups);
}
