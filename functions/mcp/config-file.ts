/** Other apps' lists of MCP servers, as people have them. */
import JSON5 from "json5";
import { parseInput, RoostError, toRoostError } from "../../contracts/errors.ts";
import { type NewMcpServer, newMcpServer } from "../../contracts/mcp.ts";
import { mapValues, wordsOf } from "../../contracts/mcp-setup.ts";
import { checkedSetup } from "./store.ts";

type Fields = Record<string, unknown>;

export interface ConfiguredServer {
  name: string;
  /** Absent if there is a `problem`. */
  server?: NewMcpServer;
  problem?: string;
  /** Fields that Roost does not use. */
  ignored: string[];
}

const addressFields = ["url", "serverUrl", "httpUrl"];
const transports = new Map([
  ...["stdio", "local", "remote", ""].map((name) => [name, "auto"] as const),
  // Under these names the other apps fall back on SSE too.
  ...["http", "streamablehttp", "streamable"].map((name) => [name, "auto"] as const),
  ["sse", "sse"],
]);

const isObject = (value: unknown): value is Fields => typeof value === "object" && !!value && !Array.isArray(value);
const textOf = (value: unknown): string | undefined =>
  ["string", "number"].includes(typeof value) ? String(value) : undefined;
const isServer = (value: unknown): value is Fields =>
  isObject(value) && ["command", ...addressFields].some((name) => name in value);

/** JSON with comments and trailing commas, or a piece cut from the middle of it, or from a page of Markdown. */
export function readConfig(file: string): unknown {
  const text = (/^\s*```\w*\r?\n(.*)```\s*$/s.exec(file)?.[1] ?? file).trim();
  const whole = /^[{[]/.test(text.replace(/^(\s|\/\/[^\n]*|\/\*.*?\*\/)*/s, ""));
  try {
    return JSON5.parse(whole ? text.replace(/,$/, "") : `{${text}\n}`);
  } catch (error) {
    const fault = (error as Error).message.replace("JSON5: ", "");
    throw new RoostError("invalid_request", `This is not JSON: ${fault}. Paste the whole "mcpServers" block.`);
  }
}

function entriesIn(config: unknown): [string, unknown][] {
  const named = (entry: unknown): [string, unknown] => [
    (isObject(entry) && (textOf(entry.name) ?? guessedName(entry))) || "server",
    entry,
  ];
  if (Array.isArray(config)) return config.map(named);
  if (!isObject(config)) return [];
  const inner = ["mcpServers", "servers", "context_servers", "mcp_servers", "mcp.servers", "mcp"]
    .map((name) => config[name])
    .find((value) => typeof value === "object" && value && !isServer(value));
  if (inner) return isObject(inner) && !("servers" in inner) ? Object.entries(inner) : entriesIn(inner);
  if (isServer(config)) return [named(config)];
  return Object.values(config).some(isServer) ? Object.entries(config).filter(([, value]) => isObject(value)) : [];
}

function guessedName({ url, command }: Fields): string | undefined {
  return URL.parse(textOf(url) ?? "")?.hostname ?? textOf(command)?.split("/").at(-1);
}

const asText = (value: unknown): unknown => (["number", "boolean"].includes(typeof value) ? String(value) : value);
const asTexts = (value: unknown): unknown =>
  isObject(value)
    ? mapValues(Object.fromEntries(Object.entries(value).filter(([, one]) => one !== null)), asText)
    : value;

/** Cursor takes a whole command line as the command. A path may hold spaces too. */
const isLine = (command: unknown, args: unknown): command is string =>
  typeof command === "string" && /^[\w-]+ /.test(command) && Array.isArray(args) && args.length === 0;

function serverOf(name: string, entry: Fields, take: (...names: string[]) => unknown): NewMcpServer {
  const kind = take("type", "transport", "transportType") ?? "";
  const transport = transports.get(String(kind).toLowerCase().replace(/[-_ ]/g, ""));
  if (!transport) throw new RoostError("invalid_request", `Roost speaks stdio, HTTP and SSE, and not ${kind}.`);
  const [program, args] = [take("command"), take("args") ?? []];
  const [command, ...first] = Array.isArray(program) ? program : isLine(program, args) ? wordsOf(program) : [program];
  const oauth = isObject(entry.oauth ?? entry.auth) ? (take("oauth", "auth") as Fields) : {};
  const scope = oauth.scopes ?? oauth.scope;
  const off = take("disabledTools", "excludeTools");
  const fields = {
    name,
    description: take("description"),
    enabled: take("disabled") !== true && take("enabled") !== false,
    approvals: Array.isArray(off) ? Object.fromEntries(off.map((tool) => [tool, "off"])) : undefined,
    ...(command
      ? {
          command,
          args: Array.isArray(args) ? [...first, ...args].map(asText) : args,
          env: asTexts(take("env", "environment")),
          cwd: take("cwd"),
        }
      : {
          url: take(...addressFields),
          transport,
          headers: asTexts(take("headers")),
          oauth: {
            client_id: oauth.clientId ?? oauth.CLIENT_ID,
            client_secret: oauth.clientSecret ?? oauth.CLIENT_SECRET,
            scope: Array.isArray(scope) ? scope.join(" ") : scope,
          },
        }),
  };
  const server = parseInput(newMcpServer, JSON.parse(JSON.stringify(fields)));
  checkedSetup(server);
  return server;
}

/** The servers of a parsed file: under `mcpServers` or its like, by name, or one alone. A broken one spoils no other. */
export function serversIn(config: unknown): ConfiguredServer[] {
  return entriesIn(config).map(([name, entry]) => {
    if (!isServer(entry)) return { name, problem: "It has neither a command nor a url.", ignored: [] };
    const unused = new Set(Object.keys(entry).filter((field) => field !== "name"));
    const take = (...names: string[]): unknown => {
      for (const field of names) unused.delete(field);
      return names.map((field) => entry[field]).find((value) => value !== undefined && value !== null);
    };
    try {
      return { name, server: serverOf(name, entry, take), ignored: [...unused] };
    } catch (thrown) {
      return { name, problem: toRoostError(thrown).message, ignored: [] };
    }
  });
}
