/** The filters live in the address, so that a view can be linked to. */
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import type { ActivityFilter, ActivityKind } from "../../contracts/activity.ts";
import { Button } from "../design/button.tsx";
import { SelectField, TextField } from "../design/fields.tsx";

const kinds: Record<ActivityKind | "", string> = {
  "": "Everything",
  model: "Model calls",
  tool: "Tool runs",
  approval: "Approvals",
  request: "Requests",
  erasure: "Erasures",
  restore: "Restores",
  terminal: "Terminals",
};

const selects: { name: string; label: string; choices: Record<string, string> }[] = [
  { name: "kind", label: "Kind", choices: kinds },
  { name: "locality", label: "Where", choices: { "": "Anywhere", local: "Local", cloud: "Cloud" } },
  { name: "days", label: "When", choices: { "": "Any time", 1: "Today", 7: "Last 7 days", 30: "Last 30 days" } },
];

const narrowings = { session_id: "One chat", agent_id: "One agent" };

export function useFilter(): ActivityFilter {
  const [params] = useSearchParams();
  const names = ["kind", "locality", "q", ...Object.keys(narrowings)];
  const filter: ActivityFilter = Object.fromEntries([...params].filter(([name]) => names.includes(name)));
  const days = Number(params.get("days"));
  const now = new Date();
  const since = new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1 - days).toJSON();
  return days > 0 && since ? { ...filter, since } : filter;
}

export function Filters(): ReactNode {
  const [params, setParams] = useSearchParams();
  function set(name: string, value: string): void {
    const others = [...params].filter(([other]) => other !== name);
    setParams(new URLSearchParams(value ? [...others, [name, value]] : others), { replace: name === "q" });
  }
  const narrowed = Object.entries(narrowings).filter(([name]) => params.has(name));

  return (
    <>
      <div className="fields wrap">
        {selects.map(({ name, ...field }) => (
          <SelectField
            key={name}
            {...field}
            value={params.get(name) ?? ""}
            onChange={({ target }) => set(name, target.value)}
          />
        ))}
      </div>
      <TextField
        label="Name or detail"
        type="search"
        maxLength={200}
        value={params.get("q") ?? ""}
        onChange={({ target }) => set("q", target.value)}
      />
      {narrowed.length > 0 && (
        <div className="row">
          {narrowed.map(([name, label]) => (
            <Button key={name} title="Remove this filter" onClick={() => set(name, "")}>
              {label} <X />
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
