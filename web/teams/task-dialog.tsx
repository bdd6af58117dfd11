import type { ReactNode } from "react";
import { type PlannedTask, type Team, type TeamTask, teamRoutes } from "../../contracts/teams.ts";
import { TextArea, TextField, Toggle, textOf } from "../design/fields.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { api } from "../server/api.ts";

const asPlanned = ({ id, title, instructions, criteria, after, check }: TeamTask): PlannedTask => ({
  ...{ id, title, instructions, criteria, after, check },
});

/** Adds a task, or changes one that has not begun. */
export function TaskDialog({ team, task, onClose }: { team: Team; task?: TeamTask; onClose(): void }): ReactNode {
  const params = { id: team.id };

  function save(form: FormData): Promise<unknown> {
    const [title, instructions, criteria] = [
      textOf(form, "title"),
      textOf(form, "instructions"),
      textOf(form, "criteria"),
    ];
    const fields = { title, instructions, criteria, after: form.getAll("after").map(String) };
    if (!task) {
      let number = team.tasks.length + 1;
      while (team.tasks.some(({ id }) => id === `task-${number}`)) number++;
      return api.call(teamRoutes.addTask, { params, body: { id: `task-${number}`, ...fields } });
    }
    const toCome = team.tasks.filter(({ round, status }) => round === 0 && status !== "dropped").map(asPlanned);
    const tasks = toCome.map((one) => (one.id === task.id ? { ...one, ...fields } : one));
    return api.call(teamRoutes.change, { params, body: { tasks } });
  }

  return (
    <FormDialog
      title={task ? "Edit the task" : "Add a task"}
      description="Its worker is told the team's goal, the plan, and this."
      confirm={task ? "Save" : "Add"}
      onSubmit={(_value, form) => save(form)}
      onClose={onClose}
    >
      <TextField label="Title" name="title" required maxLength={120} defaultValue={task?.title} />
      <TextArea label="Instructions" name="instructions" required defaultValue={task?.instructions} />
      <TextField label="Done when" name="criteria" required defaultValue={task?.criteria} />
      {team.tasks
        .filter(({ id, status }) => id !== task?.id && status !== "dropped")
        .map(({ id, title }) => (
          <Toggle
            key={id}
            label={`After “${title}”`}
            name="after"
            value={id}
            defaultChecked={task?.after.includes(id)}
          />
        ))}
    </FormDialog>
  );
}
