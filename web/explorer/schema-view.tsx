import { type ReactNode, useState } from "react";
import { ServerText } from "../design/callout.tsx";
import { formsOf, limitsOf, objectsIn, type Schema, typeName, valuesOf } from "./schema.ts";

/** A schema's fields. Nested ones are built only when they are opened. */
export function SchemaView({ schema }: { schema: Schema }): ReactNode {
  const objects = objectsIn(schema);
  if (objects.length === 0) return <small>{typeName(schema)}</small>;
  if (objects.length === 1) return <Fields object={objects[0] as Schema} />;
  return objects.map((object, index) => (
    <Folded key={index} summary={formName(object) ?? `Form ${index + 1}`}>
      <Fields object={object} />
    </Folded>
  ));
}

/** The field that tells this form of a union from the others. */
function formName({ properties = {} }: Schema): string | undefined {
  const [name, telling] = Object.entries(properties).find(([, property]) => valuesOf(property)) ?? [];
  return telling && `${name}: ${typeName(telling)}`;
}

function Fields({ object: { properties = {}, required } }: { object: Schema }): ReactNode {
  return (
    <ul className="schema">
      {Object.entries(properties).map(([name, property]) => {
        const description = property.description ?? formsOf(property)[0]?.description;
        const inner = objectsIn(property).length;
        return (
          <li key={name}>
            <span className="schema-name">{name}</span>{" "}
            <span className="muted">{[typeName(property), ...limitsOf(property)].join(" · ")}</span>
            {required?.includes(name) && <span className="badge">required</span>}
            {description && (
              <p>
                <ServerText text={description} />
              </p>
            )}
            {inner > 0 && (
              <Folded summary={inner === 1 ? "Fields" : `${inner} forms`}>
                <SchemaView schema={property} />
              </Folded>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function Folded({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && <div className="schema-inner">{children}</div>}
    </details>
  );
}
