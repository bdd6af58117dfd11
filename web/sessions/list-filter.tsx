import { ListFilter as FilterIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { z } from "zod";
import { source } from "../../contracts/sessions.ts";
import { useStored } from "../browser/use-stored.ts";
import { IconButton } from "../design/button.tsx";
import { Menu, MenuChoices } from "../design/menu.tsx";
import { useProjects } from "../projects/queries.ts";
import { sourceLabels } from "./session-label.tsx";

const schema = z.object({ source, project_id: z.string() }).partial();
type Filter = z.infer<typeof schema>;

/** Less a project that has been deleted since. */
export function useListFilter(): [Filter, (filter: Filter) => void] {
  const [filter, store] = useStored("chats.filter", schema, {});
  const gone = useProjects().data?.every(({ id }) => id !== filter.project_id);
  return [gone ? { ...filter, project_id: undefined } : filter, store];
}

export function ListFilter({ filter, onChange }: { filter: Filter; onChange(filter: Filter): void }): ReactNode {
  const projects = useProjects().data ?? [];
  const chosen = [
    filter.source && sourceLabels[filter.source],
    projects.find(({ id }) => id === filter.project_id)?.name,
  ].filter(Boolean);
  return (
    <div className="session-filter">
      {chosen[0] && (
        <>
          <span className="grow truncate">Only: {chosen.join(", ")}</span>
          <IconButton icon={X} label="Show all chats" onClick={() => onChange({})} />
        </>
      )}
      <Menu trigger={<IconButton icon={FilterIcon} label="Filter chats" />}>
        <MenuChoices
          label="Started by"
          value={filter.source ?? ""}
          choices={[
            { value: "", label: "Any but unattended runs" },
            // An agent's message begins no chat.
            ...source.exclude(["agent"]).options.map((value) => ({ value, label: sourceLabels[value] })),
          ]}
          onChoose={(value) => onChange({ ...filter, source: value || undefined })}
        />
        {projects[0] && (
          <MenuChoices
            label="Project"
            value={filter.project_id ?? ""}
            choices={[
              { value: "", label: "Any or none" },
              ...projects.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            onChoose={(value) => onChange({ ...filter, project_id: value || undefined })}
          />
        )}
      </Menu>
    </div>
  );
}
