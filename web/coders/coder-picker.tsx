import { Bird, Laptop, Settings2, SquareCode } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { describeCoder } from "../../client/coder-wording.ts";
import { isPeerAgent, peerBackend } from "../../contracts/peers.ts";
import { Button } from "../design/button.tsx";
import { Menu, MenuChoices, MenuItem } from "../design/menu.tsx";
import { usePeers } from "../peers/queries.ts";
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
  const elsewhere = (usePeers().data ?? []).flatMap(({ name, offer }) =>
    offer.agents.map((agent) => ({
      value: peerBackend(name, agent.id),
      label: agent.name,
      detail: `On ${name}`,
      icon: Laptop,
    })),
  );
  const there = elsewhere.find(({ value }) => value === chosen);
  const name = current?.name ?? (there ? `${there.label} ${there.detail.toLowerCase()}` : chosen);
  return (
    <>
      {(chosen || coders[0] || elsewhere[0]) && (
        <Menu
          align="end"
          trigger={
            <Button variant="quiet" aria-label={`Answered by: ${name ?? "Roost"}`}>
              {isPeerAgent(chosen) ? <Laptop /> : <SquareCode />}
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
              ...elsewhere,
            ]}
            onChoose={(id) => onChoose(id || null)}
          />
          <MenuItem icon={Settings2} onSelect={() => navigate("/coders")}>
            Coding agents
          </MenuItem>
        </Menu>
      )}
      {(current?.roost_models ?? !isPeerAgent(chosen)) && children}
    </>
  );
}
