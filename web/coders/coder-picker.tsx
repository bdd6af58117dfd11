import { Bird, Settings2, SquareCode } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { describeCoder } from "../../client/coder-wording.ts";
import { Button } from "../design/button.tsx";
import { Menu, MenuChoices, MenuItem } from "../design/menu.tsx";
import { useCoders } from "./queries.ts";

interface CoderPickerProps {
  chosen: string | null;
  onChoose(id: string | null): void;
  /** The choice of a model, which means nothing to an agent on its own account. */
  children: ReactNode;
}

/** Who answers a chat. It shows only once there is a choice. */
export function CoderPicker({ chosen, onChoose, children }: CoderPickerProps): ReactNode {
  const [, navigate] = useLocation();
  const coders = useCoders().data?.filter(({ id, path }) => path || id === chosen) ?? [];
  const current = coders.find(({ id }) => id === chosen);
  const name = current?.name ?? chosen;
  return (
    <>
      {(chosen || coders[0]) && (
        <Menu
          align="end"
          trigger={
            <Button variant="quiet" aria-label={`Answered by: ${name ?? "Roost"}`}>
              <SquareCode />
              {name && <span className="roomy truncate">{name}</span>}
            </Button>
          }
        >
          <MenuChoices
            label="Answered by"
            value={chosen ?? ""}
            choices={[
              { value: "", label: "Roost", detail: "Its own tools and memory", icon: Bird },
              ...coders.map((coder) => ({
                value: coder.id,
                label: coder.name,
                detail: describeCoder(coder),
                icon: SquareCode,
              })),
            ]}
            onChoose={(id) => onChoose(id || null)}
          />
          <MenuItem icon={Settings2} onSelect={() => navigate("/coders")}>
            Coding agents
          </MenuItem>
        </Menu>
      )}
      {(current?.roost_models ?? true) && children}
    </>
  );
}
