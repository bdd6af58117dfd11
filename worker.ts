import { DurableAgent } from "./durable-objects/agent/index.ts";
import { DurableJobs } from "./durable-objects/jobs/index.ts";
import { DurableSession } from "./durable-objects/session/index.ts";
import { activity } from "./functions/activity/index.ts";
import { agents } from "./functions/agents/index.ts";
import { allowances } from "./functions/allowances/index.ts";
import { analysis } from "./functions/analysis/index.ts";
import { approvals } from "./functions/approvals/index.ts";
import { asides } from "./functions/asides/index.ts";
import { attachments } from "./functions/attachments/index.ts";
import { capabilities } from "./functions/capabilities/index.ts";
import { channels } from "./functions/channels/index.ts";
import { chat } from "./functions/chat/index.ts";
import { claudePlugins } from "./functions/claude-plugins/index.ts";
import { coders } from "./functions/coders/index.ts";
import { computer } from "./functions/computer/index.ts";
import { connectors } from "./functions/connectors/index.ts";
import { databases } from "./functions/databases/index.ts";
import { deployment } from "./functions/deployment/index.ts";
import { desktop } from "./functions/desktop/index.ts";
import { documents } from "./functions/documents/index.ts";
import { encryption } from "./functions/encryption/index.ts";
import { engine } from "./functions/engine/index.ts";
import { files } from "./functions/files/index.ts";
import { goals } from "./functions/goals/index.ts";
import { heartbeat } from "./functions/heartbeat/index.ts";
import { history } from "./functions/history/index.ts";
import { housekeeping, keepHouseNow } from "./functions/housekeeping/index.ts";
import { inbox } from "./functions/inbox/index.ts";
import { knowledge } from "./functions/knowledge/index.ts";
import { live } from "./functions/live/index.ts";
import { localModels } from "./functions/local-models/index.ts";
import { mcp } from "./functions/mcp/index.ts";
import { mcpServer } from "./functions/mcp-server/index.ts";
import { memory } from "./functions/memory/index.ts";
import { messages } from "./functions/messages/index.ts";
import { methods } from "./functions/methods/index.ts";
import { outbox } from "./functions/outbox/index.ts";
import { peers } from "./functions/peers/index.ts";
import { plugins } from "./functions/plugins/index.ts";
import { pools } from "./functions/pools/index.ts";
import { privacy } from "./functions/privacy/index.ts";
import { projects } from "./functions/projects/index.ts";
import { providers } from "./functions/providers/index.ts";
import { rules } from "./functions/rules/index.ts";
import { runs } from "./functions/runs/index.ts";
import { sandbox } from "./functions/sandbox/index.ts";
import { schedules } from "./functions/schedules/index.ts";
import { search } from "./functions/search/index.ts";
import { sessions } from "./functions/sessions/index.ts";
import { settings } from "./functions/settings/index.ts";
import { shell } from "./functions/shell/index.ts";
import { skills } from "./functions/skills/index.ts";
import { storage } from "./functions/storage/index.ts";
import { subagents } from "./functions/subagents/index.ts";
import { system } from "./functions/system/index.ts";
import { tasks } from "./functions/tasks/index.ts";
import { teams } from "./functions/teams/index.ts";
import { terminals } from "./functions/terminals/index.ts";
import { themes } from "./functions/themes/index.ts";
import { titles } from "./functions/titles/index.ts";
import { tools } from "./functions/tools/index.ts";
import { triggers } from "./functions/triggers/index.ts";
import { gate, trust } from "./functions/trust/index.ts";
import { ui } from "./functions/ui/index.ts";
import { usage } from "./functions/usage/index.ts";
import { voice } from "./functions/voice/index.ts";
import { wake } from "./functions/wake/index.ts";
import { watchers } from "./functions/watchers/index.ts";
import { web } from "./functions/web/index.ts";
import { workflow } from "./functions/workflow/index.ts";
import { writing } from "./functions/writing/index.ts";
import { createHandler } from "./platform/http/router.ts";
import { createPlatform, type Env } from "./platform/index.ts";

// A turn is set up in this order: its project's choices, then its agent's. Tools keep it too.
const features = [
  system,
  trust,
  encryption,
  ui,
  chat,
  localModels,
  engine,
  providers,
  pools,
  sessions,
  runs,
  approvals,
  projects,
  agents,
  // After the agents, whose rights it narrows.
  peers,
  settings,
  tools,
  // After the tools, which describe the folder that it is lent.
  sandbox,
  shell,
  workflow,
  capabilities,
  mcp,
  skills,
  claudePlugins,
  search,
  history,
  memory,
  knowledge,
  subagents,
  coders,
  titles,
  files,
  attachments,
  documents,
  goals,
  asides,
  // Before the triggers, which would delete their rows along with their agent.
  heartbeat,
  rules,
  triggers,
  schedules,
  tasks,
  // After the agents, whose rights it narrows.
  teams,
  messages,
  watchers,
  allowances,
  databases,
  analysis,
  plugins,
  connectors,
  housekeeping,
  inbox,
  channels,
  outbox,
  live,
  themes,
  usage,
  wake,
  methods,
  web,
  writing,
  computer,
  voice,
  desktop,
  terminals,
  mcpServer,
  privacy,
  storage,
  deployment,
  // Last, so that what the others record while they erase a chat is erased too.
  activity,
];

export class Session extends DurableSession {
  constructor(state: DurableObjectState, env: Env) {
    super(state, env, features);
  }
}

export class Agent extends DurableAgent {
  constructor(state: DurableObjectState, env: Env) {
    super(state, env, features);
  }
}

export class Jobs extends DurableJobs {
  constructor(state: DurableObjectState, env: Env) {
    super(state, env, features);
  }
}

export default {
  ...createHandler(features, gate),
  scheduled: (_trigger, env) => keepHouseNow(createPlatform(env, features)),
} satisfies ExportedHandler<Env>;
