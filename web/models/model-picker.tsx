import { Boxes, ChevronDown, Star } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { ListedModel } from "../../contracts/models.ts";
import { settingsRoutes } from "../../contracts/settings.ts";
import { Button } from "../design/button.tsx";
import { Menu, MenuChoices, MenuItem } from "../design/menu.tsx";
import { api } from "../server/api.ts";
import { useModels } from "../server/queries.ts";
import type { Action } from "../server/use-action.ts";
import { Advice } from "./advice.tsx";
import { useDefaultModel } from "./use-default-model.ts";
import "./models.css";

interface ModelPickerProps {
  /** Null follows the default. */
  chosen: string | null;
  action: Action;
  onChoose(model: string): Promise<unknown>;
}

export function ModelPicker({ chosen, action, onChoose }: ModelPickerProps): ReactNode {
  const [, navigate] = useLocation();
  const { data: models } = useModels();
  const defaultModel = useDefaultModel();
  if (!models) return null;
  const current = chosen ?? defaultModel;
  const name = current ?? (models.length > 0 ? "Choose a model" : "No model yet");
  const groups = Map.groupBy(models, (model) => (model.local ? "On this machine" : model.owned_by));
  const describe = ({ id, advice }: ListedModel): string =>
    [id === defaultModel && "Default", advice && "Too small for agent work"].filter(Boolean).join(" · ");

  return (
    <Menu
      align="end"
      trigger={
        <Button variant="quiet" data-shrink aria-label={`Model: ${name}`}>
          <span className="truncate">{name}</span>
          <ChevronDown />
        </Button>
      }
    >
      {[...groups].map(([label, group]) => (
        <MenuChoices
          key={label}
          label={label}
          value={current}
          choices={group.map((model) => ({ value: model.id, label: model.id, detail: describe(model) }))}
          onChoose={(model) => action.run(() => onChoose(model))}
        />
      ))}
      {current !== defaultModel && (
        <MenuItem
          icon={Star}
          onSelect={() => action.run(() => api.call(settingsRoutes.change, { body: { default_model: current } }))}
        >
          Make this the default
        </MenuItem>
      )}
      <MenuItem icon={Boxes} onSelect={() => navigate("/models")}>
        Manage models
      </MenuItem>
    </Menu>
  );
}

/** The whole advice is given before a chat starts; within one, a brief reminder. */
export function ModelAdvice({ chosen, brief }: { chosen: string | null; brief: boolean }): ReactNode {
  const defaultModel = useDefaultModel();
  const advice = useModels().data?.find(({ id }) => id === (chosen ?? defaultModel))?.advice;
  return (
    advice && (
      <small className="model-advice">
        <Advice text={brief ? "This model is too small for agent work." : advice} />{" "}
        <Link href="/models">See models</Link>
      </small>
    )
  );
}
