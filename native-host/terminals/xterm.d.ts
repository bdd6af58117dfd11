/** The addons' types name the browser's package, which would bring the DOM's types into Node's. tsconfig sends them here. */
export type { IMarker, ITerminalAddon, Terminal } from "@xterm/headless";
