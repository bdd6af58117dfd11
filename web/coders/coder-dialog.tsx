import type { ReactNode } from "react";
import { type Coder, type CoderChange, coderRoutes } from "../../contracts/coders.ts";
import { TextArea, TextField, Toggle, textOf } from "../design/fields.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { api } from "../server/api.ts";

function changeIn(form: FormData, had: string[]): CoderChange & { command: string } {
  const env: CoderChange["env"] = Object.fromEntries(
    had.flatMap((name) => (form.has(`keep ${name}`) ? [] : [[name, null]])),
  );
  if (textOf(form, "variable")) env[textOf(form, "variable")] = textOf(form, "value");
  return {
    command: textOf(form, "command"),
    args: textOf(form, "args").split(/\r?\n/).filter(Boolean),
    roost_models: form.has("roost_models"),
    roost_tools: form.has("roost_tools"),
    env,
  };
}

/** Without `coder`, it adds one. */
export function CoderDialog({ coder, onClose }: { coder?: Coder; onClose(): void }): ReactNode {
  const params = { id: coder?.id ?? "" };
  function save(form: FormData): Promise<unknown> {
    const body = changeIn(form, coder?.env ?? []);
    return coder
      ? api.call(coderRoutes.change, { params, body })
      : api.call(coderRoutes.add, { body: { ...body, id: textOf(form, "coder-id") } });
  }
  return (
    <FormDialog
      title={coder?.name ?? "Add a coding agent"}
      description="A command that speaks the Agent Client Protocol. It runs as you, and Roost does not see its own network traffic."
      confirm={coder ? "Save" : "Add"}
      alternative={
        coder && { label: coder.known ? "Reset" : "Remove", run: () => api.call(coderRoutes.remove, { params }) }
      }
      onSubmit={(_, form) => save(form)}
      onClose={onClose}
    >
      {!coder && (
        <TextField label="Name" name="coder-id" required maxLength={40} hint="Small letters, digits and hyphens." />
      )}
      <TextField label="Program" name="command" required defaultValue={coder?.command} />
      <TextArea label="Arguments, one a line" name="args" rows={2} defaultValue={coder?.args.join("\n")} />
      <Toggle
        label="Use Roost's models"
        hint="It runs on the chat's model, and needs no account of its own."
        name="roost_models"
        defaultChecked={coder?.roost_models}
      />
      <Toggle
        label="Use Roost's tools"
        hint="Those that you offer over MCP."
        name="roost_tools"
        defaultChecked={coder?.roost_tools}
      />
      {coder?.env.map((name) => (
        <Toggle key={name} label={`Keep ${name}`} name={`keep ${name}`} defaultChecked />
      ))}
      <div className="fields">
        <TextField label="Set a variable" name="variable" placeholder="OPENAI_API_KEY" />
        <TextField label="Its value" name="value" type="password" />
      </div>
    </FormDialog>
  );
}
