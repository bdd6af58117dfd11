import { z } from "zod";
import { readStored, writeStored } from "../browser/use-stored.ts";

const theme = z.enum(["system", "light", "dark"]);
type Theme = z.infer<typeof theme>;

export function currentTheme(): Theme {
  return readStored("theme", theme, "system");
}

export function chooseTheme(choice: Theme): void {
  writeStored("theme", choice);
  document.documentElement.dataset.theme = choice;
}

document.documentElement.dataset.theme = currentTheme();
