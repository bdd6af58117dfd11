import { type KeyboardEvent, type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "../design/button.tsx";
import { TextField } from "../design/fields.tsx";
import { CodeBlock } from "../markdown/code-block.tsx";
import { exampleOf } from "./example.ts";
import { ExchangeView } from "./exchange-view.tsx";
import type { Operation } from "./operations.ts";
import { asCurl, type Draft, obstacle, prepare } from "./request.ts";
import { limitsOf, typeName } from "./schema.ts";
import { useExchange } from "./use-exchange.ts";

export function RequestForm({ operation }: { operation: Operation }): ReactNode {
  const { method, parameters, body, needsKey } = operation;
  const [draft, setDraft] = useState<Draft>({
    parameters: {},
    headers: "",
    body: body ? JSON.stringify(exampleOf(body), null, 2) : "",
  });
  const { exchange, send, cancel } = useExchange();
  const busy = exchange?.state === "waiting" || exchange?.state === "receiving";
  const request = prepare(operation, draft, location.origin);
  const problem = obstacle(operation, draft);

  function submit(event: SubmitEvent | KeyboardEvent): void {
    event.preventDefault();
    if (!busy && !problem) void send(request);
  }

  const editor = (field: "body" | "headers", label: string, placeholder?: string): ReactNode => (
    <textarea
      className="input request-editor"
      aria-label={label}
      placeholder={placeholder}
      spellCheck={false}
      autoCapitalize="off"
      rows={Math.min(18, draft[field].split("\n").length + 1)}
      value={draft[field]}
      onChange={(event) => setDraft({ ...draft, [field]: event.target.value })}
      onKeyDown={(event) => event.key === "Enter" && (event.metaKey || event.ctrlKey) && submit(event)}
    />
  );

  return (
    <>
      <form className="stack" onSubmit={submit}>
        {parameters.map(({ name, required, schema }) => (
          <TextField
            key={name}
            label={required ? name : `${name} (optional)`}
            hint={schema.description}
            placeholder={[typeName(schema), ...limitsOf(schema)].join(" · ")}
            value={draft.parameters[name] ?? ""}
            onChange={(event) =>
              setDraft({ ...draft, parameters: { ...draft.parameters, [name]: event.target.value } })
            }
          />
        ))}
        {body && editor("body", "Request body")}
        <details className="disclosure">
          <summary>Request headers</summary>
          {editor("headers", "Request headers", "Name: value")}
        </details>
        <details className="disclosure">
          <summary>As curl</summary>
          <CodeBlock
            label={needsKey ? "Set ROOST_API_KEY to a key or the owner's token" : "Shell"}
            text={asCurl(request, needsKey)}
          />
        </details>
        <div className="row">
          <Button
            type="submit"
            variant={method === "DELETE" ? "danger" : "primary"}
            disabled={busy || Boolean(problem)}
          >
            Send
          </Button>
          {busy && <Button onClick={cancel}>Cancel</Button>}
          <small>{problem ?? (method === "GET" ? "" : "This is a real request, made as you.")}</small>
        </div>
      </form>
      {exchange && <ExchangeView exchange={exchange} />}
    </>
  );
}
