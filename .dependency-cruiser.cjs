/** What each top-level folder may import besides itself. docs/architecture.md says why. */
const rooms = {
  contracts: [],
  core: ["contracts"],
  platform: ["contracts", "core"],
  functions: ["contracts", "core", "platform"],
  "durable-objects": ["contracts", "core", "platform", "migrations"],
  "native-host": ["contracts"],
  "native-host/presence": ["native-host", "client", "contracts"],
  "native-host/doctor": ["native-host", "client", "contracts"],
  client: ["contracts"],
  cli: ["client", "contracts"],
  web: ["client", "contracts"],
  "plugin-kit": ["contracts"],
  plugins: ["plugin-kit"],
  bin: ["cli", "native-host"],
};

const packages = "(^|/)node_modules/";
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    ...Object.entries(rooms).map(([room, allowed]) =>
      forbid(
        `${room}-keeps-to-its-room`,
        { path: `^${room}/`, pathNot: room === "native-host" ? "^native-host/(presence|doctor)/" : "^$" },
        { dependencyTypes: ["local"], pathNot: [`^(${[room, ...allowed].join("|")})/`, packages, "^package\\.json$"] },
      ),
    ),
    forbid(
      "features-meet-at-index",
      { path: "^functions/([^/]+)/" },
      { path: "^functions/", pathNot: ["^functions/$1/", "^functions/[^/]+/index\\.ts$"] },
    ),
    forbid(
      "contracts-and-core-need-only-zod",
      { path: "^(contracts|core)/" },
      { pathNot: ["^(contracts|core)/", `${packages}zod/`] },
    ),
    forbid(
      "no-node-outside-node",
      { path: "^(platform|functions|durable-objects|client|web)/", pathNot: "vite\\.config" },
      { path: "^(?!cloudflare:)", dependencyTypes: ["core"] },
    ),
  ],
  options: {
    doNotFollow: { path: packages },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
