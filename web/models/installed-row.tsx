import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatBytes, type LocalModel, localModelRoutes } from "../../contracts/local-models.ts";
import { settingsRoutes } from "../../contracts/settings.ts";
import { Button, IconButton } from "../design/button.tsx";
import { Failure, ServerText } from "../design/callout.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { useDefaultModel } from "./use-default-model.ts";

export function InstalledRow({ model }: { model: LocalModel }): ReactNode {
  const { id, advice } = model;
  const [deleting, setDeleting] = useState(false);
  const action = useAction();
  const isDefault = useDefaultModel() === id;
  const facts = [
    formatBytes(model.size_bytes),
    `${model.parameters.toLocaleString("en", { notation: "compact" })} parameters`,
    model.quantization,
    `${model.context_length.toLocaleString()}-token context`,
  ];

  return (
    <li className="stack">
      <div className="row">
        <div className="grow model-name">
          {id}
          {isDefault && (
            <span className="badge" data-accent>
              Default
            </span>
          )}
          <small>{facts.join(" · ")}</small>
        </div>
        {!isDefault && model.kind !== "embedding" && (
          <Button onClick={() => action.run(() => api.call(settingsRoutes.change, { body: { default_model: id } }))}>
            Make default
          </Button>
        )}
        <IconButton icon={Trash2} label={`Delete ${id}`} onClick={() => setDeleting(true)} />
      </div>
      {advice && (
        <small>
          <ServerText text={advice} />
        </small>
      )}
      <Failure error={action.error} />
      {deleting && (
        <FormDialog
          title="Delete this model?"
          description={`${id} will be removed from Roost. Your chats stay.`}
          confirm="Delete"
          destructive
          onSubmit={() => api.call(localModelRoutes.remove, { params: { id } })}
          onClose={() => setDeleting(false)}
        />
      )}
    </li>
  );
}
