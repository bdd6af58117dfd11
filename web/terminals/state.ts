import { z } from "zod";
import { useStored } from "../browser/use-stored.ts";

export const toggleShortcut = "Mod+Shift+X";

/** The panel has just been opened, and is to show any terminal, or a new one. */
export const anyTab = "";

/** The terminal that a chat's panel shows, through a reload. Null while it is closed. */
export function useShownTerminal(chat: string): [string | null, (id: string | null) => void] {
  return useStored(`terminals.${chat}`, z.string().nullable(), null);
}
