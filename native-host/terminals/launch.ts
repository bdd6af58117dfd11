import { stat } from "node:fs/promises";
import { userInfo } from "node:os";
import { invalidField } from "../../contracts/errors.ts";
import { type Environment, findProgram } from "../commands/environment.ts";
import { expandPath } from "../home/layout.ts";
import type { Launch } from "./protocol.ts";

const withheld = [
  // The three that stay are no secrets, and let `roost` find this home.
  /^(ROOST_(?!(HOME|MODELS_DIR|SECRET_STORE)$).*|HF_TOKEN|GITHUB_TOKEN)$/,
  // These describe the terminal and the package that Roost was started from.
  /^(TERM_.*|TERMCAP|TMUX(_PANE)?|STY|WINDOW(ID)?|COLUMNS|LINES|SHLVL|OLDPWD|npm_.*|INIT_CWD)$/,
];

/** The owner's shell, as their own terminal would start it. */
export async function shellLaunch(owners: Environment, given: string): Promise<Omit<Launch, "columns" | "rows">> {
  const folder = /^[~/]/.test(given) ? expandPath(given) : "";
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw invalidField("folder", `${given} is not a folder on Roost's machine. Give the full path of one.`);
  }
  const shell = findProgram(owners.SHELL || userInfo().shell || "sh", owners, "/") ?? "/bin/sh";
  const kept = Object.entries(owners).filter(([name]) => !withheld.some((pattern) => pattern.test(name)));
  const mac = process.platform === "darwin";
  // A service is given no locale.
  const LANG = mac ? "en_US.UTF-8" : "C.UTF-8";
  const env = { LANG, ...Object.fromEntries(kept), SHELL: shell, TERM: "xterm-256color", COLORTERM: "truecolor" };
  return { argv: mac ? [shell, "-l"] : [shell], folder, env };
}
