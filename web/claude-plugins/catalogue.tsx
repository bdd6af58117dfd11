import { type ReactNode, useState } from "react";
import type { Catalogue } from "../../contracts/claude-plugins.ts";
import { plural } from "../../contracts/plural.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { TextField } from "../design/fields.tsx";
import { useAction } from "../server/use-action.ts";
import { Section } from "../shell/settings-page.tsx";

const manyPlugins = 8;

function Offer({ plugin, onLook }: { plugin: Catalogue["plugins"][number]; onLook(): Promise<unknown> }): ReactNode {
  const { name, description, elsewhere, installed, problem } = plugin;
  const action = useAction();
  return (
    <li className="stack package-item">
      <div className="row">
        <span className="grow">
          {name}
          {installed && <span className="badge">Installed</span>}
          <small className="package-about">{problem ?? description}</small>
          {elsewhere && <small>Fetched from {elsewhere}</small>}
        </span>
        <Button
          disabled={action.pending || problem !== null}
          aria-label={`Preview ${name}`}
          onClick={() => action.run(onLook)}
        >
          {action.pending ? "Fetching…" : "Preview"}
        </Button>
      </div>
      <Failure error={action.error} />
    </li>
  );
}

export function CatalogueList({
  catalogue,
  onLook,
}: {
  catalogue: Catalogue;
  onLook(name: string): Promise<unknown>;
}): ReactNode {
  const [typed, setTyped] = useState("");
  const words = typed.toLowerCase().split(/\s+/);
  const shown = catalogue.plugins.filter(({ name, description, category }) =>
    words.every((word) => `${name} ${description} ${category ?? ""}`.toLowerCase().includes(word)),
  );
  return (
    <Section
      title={catalogue.name}
      intro={[plural(shown.length, "plugin"), catalogue.description].filter(Boolean).join(" · ")}
    >
      {catalogue.plugins.length > manyPlugins && (
        <TextField label="Filter" type="search" value={typed} onChange={({ target }) => setTyped(target.value)} />
      )}
      <ul className="card">
        {shown.map((plugin) => (
          <Offer key={plugin.name} plugin={plugin} onLook={() => onLook(plugin.name)} />
        ))}
      </ul>
    </Section>
  );
}
