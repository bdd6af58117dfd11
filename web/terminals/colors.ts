import type { ITheme } from "@xterm/xterm";
import { shownColors, withScheme } from "../themes/paint.ts";

const names = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const bright = names.map((name) => `bright${name.replace(/^./, (first) => first.toUpperCase())}`);

const palettes = {
  light: `#2b251f #ac2f33 #2c6b3c #845a08 #2458a6 #8a3a9c #17696f #cfc6b8
    #6d6357 #c93f3f #35804a #9a6c0f #2f6cc4 #a04ab4 #1d7f86 #f4efe7`,
  dark: `#171513 #f2938f #8fcf9b #e6bd68 #8db4f0 #d6a2e4 #7fcdd1 #d8d0c4
    #8a8073 #ffaba7 #a8e3b3 #f5d388 #a9c8f8 #e6baf1 #9de0e3 #fffaf5`,
};

/** The app's theme as it is now. */
export function terminalColors(): ITheme & { foreground: string; background: string } {
  const { colors, scheme } = withScheme(shownColors());
  const palette = palettes[scheme].split(/\s+/);
  return {
    ...Object.fromEntries([...names, ...bright].map((name, index) => [name, palette[index]])),
    foreground: colors.text,
    background: colors.raised,
    cursor: colors.accent,
    cursorAccent: colors.raised,
    selectionBackground: `${colors.accent}55`,
  };
}

export function onThemeChange(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ["style", "data-theme"] });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
}
