import { Boxes, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { ModelsPage } from "../models/models-page.tsx";

interface PageEntry {
  path: string;
  label: string;
  icon: LucideIcon;
  component: ComponentType;
}

/** Every page beside the chat. A line here gives it an address and a place in the sidebar. */
export const pages: PageEntry[] = [{ path: "/models", label: "Models", icon: Boxes, component: ModelsPage }];
