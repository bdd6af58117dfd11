import { isIP, isIPv6, SocketAddress } from "node:net";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { RoostClient } from "../client/index.ts";
import { trustRoutes } from "../contracts/trust.ts";
import { connect, modelsOver } from "./connection.ts";
import type { Machine } from "./machine.ts";
import { reportFirstRun } from "./models/index.ts";
import { findChat } from "./names.ts";

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text.trim()) || Number(text) > 65535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}

export function parseHost(text: string): string {
  const address = text === "localhost" ? "127.0.0.1" : text.replace(/^\[(.*)\]$/, "$1");
  if (!isIP(address)) throw new InvalidArgumentError("Give an IP address of this machine, or 0.0.0.0 for all of them.");
  return isIPv6(address) ? new SocketAddress({ address, family: "ipv6" }).address : address;
}

async function signInLink(client: RoostClient, page?: string): Promise<{ url: string; expires_at: string }> {
  const link = await client.call(trustRoutes.createSignInLink, {});
  return page ? { ...link, url: `${link.url}&to=${page}` } : link;
}

/** Prints the link too, since nothing tells us whether a browser really opened. */
async function openUi(client: RoostClient, page?: string): Promise<void> {
  const { default: open } = await import("open");
  const link = async (): Promise<string> => (await signInLink(client, page)).url;
  (await open(await link()).catch(() => undefined))?.on("error", () => {});
  console.log(`Opening the browser. If none opens, use this link once: ${await link()}`);
}

interface UiOptions {
  print?: boolean;
  json?: boolean;
  quick?: boolean;
  chat?: string;
  page?: string;
  phone?: boolean;
  name?: string;
  origin?: string;
}

export interface ServeOptions {
  host?: string;
  port: number;
  download: boolean;
}

export function withServeOptions(command: Command): Command {
  return command
    .option("--host <address>", "also listen on this address; one beyond loopback needs an access key", parseHost)
    .addOption(
      new Option("--port <number>", "the port; 0 picks a free one")
        .env("ROOST_PORT")
        .default(1337)
        .argParser(parsePort),
    )
    .option("--no-download", "fetch no model unasked");
}

export function addServeCommands(program: Command, machine: Machine): void {
  withServeOptions(program.command("serve"))
    .description("run Roost in the foreground")
    .option("--no-open", "do not open the browser")
    .action(async (options: ServeOptions & { open: boolean }) => {
      const host = await machine.serve({ ...options, restarts: true });
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, host.stop);
      const client = connect(machine);
      console.log(`Roost ${machine.version} is running at ${host.url}`);
      console.log(`OpenAI clients: ${host.url}/v1    Home: ${machine.home}    Stop: Ctrl-C`);
      if (options.host && options.host !== "127.0.0.1") {
        console.log(
          `Also on ${options.host}, in plain HTTP. Callers from other machines need an access key, and \`roost ui --phone\` signs a phone in.`,
        );
      }
      const stopping = new AbortController();
      // A greeting that fails, as when workerd restarts under it, is no reason to stop serving.
      const greetings = [
        options.open ? openUi(client) : console.log("Open the web app with `roost ui`."),
        reportFirstRun(modelsOver(client), stopping.signal),
      ];
      void Promise.allSettled(greetings);
      await host.stopped;
      stopping.abort();
    });

  program
    .command("ui")
    .description("open the web app, signed in")
    .option("--print", "print a one-time sign-in link instead")
    .option("--json", "print the link and its expiry as JSON")
    .option("--quick", "go to the compact quick chat")
    .option("--chat <chat>", "go to a chat from `roost chats`")
    .addOption(new Option("--page <page>", "go to this page").choices(["inbox", "desktop"]))
    .addOption(new Option("--phone", "show a QR code that signs a phone in").conflicts(["quick", "chat", "page"]))
    .addOption(new Option("--name <name>", "what to call the phone").implies({ phone: true }))
    .addOption(new Option("--origin <url>", "where the phone reaches Roost").implies({ phone: true }))
    .action(async (options: UiOptions) => {
      const { print, json, quick, chat, page } = options;
      const client = connect(machine);
      if (options.phone) return (await import("./devices.ts")).showPhoneCode(client, options);
      const place = chat ? `chats/${(await findChat(client, chat)).id}` : page;
      const to = [quick && "quick", place].filter(Boolean).join("/");
      if (json) console.log(JSON.stringify(await signInLink(client, to)));
      else if (print) console.log((await signInLink(client, to)).url);
      else await openUi(client, to);
    });
}
