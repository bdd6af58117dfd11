import { Boxes, Cloud, KeyRound, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { ModelsPage } from "../models/models-page.tsx";
import { ProvidersPage } from "../providers/providers-page.tsx";
import { AccessPage } from "../trust/access-page.tsx";

interface PageEntry {
  path: string;
  label: string;
  icon: LucideIcon;
  component: ComponentType;
}

/** Every page beside the chat. A line here gives it an address and a place in the sidebar. */
export const pages: PageEntry[] = [
  { path: "/models", label: "Models", icon: Boxes, component: ModelsPage },
  { path: "/providers", label: "Providers", icon: Cloud, component: ProvidersPage },
  { path: "/access", label: "Access", icon: KeyRound, component: AccessPage },
];
