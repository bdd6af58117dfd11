import { type TerminalsCapability, terminalMethods } from "../../contracts/host/terminals.ts";
import { lazyClosable } from "../rpc/lazy.ts";
import type { TerminalsOptions } from "./open.ts";

/** Nothing of it is loaded until it is used. */
export function createTerminals(options: TerminalsOptions): TerminalsCapability & { close(): Promise<void> } {
  return lazyClosable(terminalMethods, () => import("./open.ts").then(({ openTerminals }) => openTerminals(options)));
}
