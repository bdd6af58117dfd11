import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { Hosting } from "../contracts/deployment.ts";
import type { Machine } from "./machine.ts";
import { parseHost, parsePort } from "./serve.ts";

type HostOptions = Hosting & { listen: string; port: number; download: boolean };

export function addHostCommands(program: Command, machine: Machine): void {
  const path = (given: string): string => resolve(given);
  program
    .command("host")
    .description(
      "lend this machine to a deployment on Cloudflare; the first start moves the home's chats and tables there",
    )
    .option("--worker <url>", "the deployment's address; it is remembered")
    .option("--database <url>", "its libSQL server, whose token is in ROOST_DATABASE_TOKEN; it is remembered")
    .option(
      "--listen <address>",
      "take its calls on this address; one beyond loopback needs --cert",
      parseHost,
      "127.0.0.1",
    )
    .addOption(new Option("--port <number>", "the port; 0 picks a free one").default(1339).argParser(parsePort))
    .option("--cert <file>", "a certificate for TLS, in PEM", path)
    .option("--key <file>", "its private key", path)
    .option("--replace", "erase what the deployment holds, and move this home there")
    .option("--no-download", "fetch no model unasked")
    .action(async ({ listen, port, download, ...hosting }: HostOptions) => {
      const host = await machine.serve({ host: listen, port, download, hosting });
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, host.stop);
      console.log(`Roost ${machine.version} is running at ${host.url}, with this machine as its host`);
      console.log(`Its calls arrive on ${listen}, port ${host.port}    Home: ${machine.home}    Stop: Ctrl-C`);
      console.log("Open the web app with `roost ui`.");
      await host.stopped;
    })
    .command("token")
    .description("print the token that the deployment must have as HOST_TOKEN")
    .action(async () => console.log(await machine.hostToken()));
}
