/** The tools' results are replayed and the model writes its own actions, as JSON, since Ollama gives this model no tools. */
import { ask, assistant, system, user } from "../ask.ts";
import { pick, sourceFile } from "../texts.ts";
import { restart, type Scenario } from "./scenario.ts";

const steps = 20;
const paths = ["orders", "invoices", "parcels", "refunds", "tickets"].map((name) => `src/billing/${name}.py`);
const fields = {
  tool: { enum: ["file_read", "file_edit", "file_search", "shell_run"] },
  path: { type: "string", maxLength: 40 },
  argument: { type: "string", maxLength: 60 },
};
const action = { type: "object", properties: fields, required: Object.keys(fields), additionalProperties: false };

export const agentRun: Scenario = {
  async run(server, round, record) {
    const project = paths.map((path) => `${path}:\n${sourceFile(`${round} ${path}`, 5)}`).join("\n");
    const history = [
      system(
        `${round} agent. You are a coding agent. Answer with one action in JSON: a tool, a path and an argument.\n\n${project}`,
      ),
      user("The fee is taken twice somewhere. Find it and fix it."),
    ];
    let ms = 0;
    for (let step = 1; step <= steps; step++) {
      const { text, sentAt, endedAt } = await ask(server, history, 64, action);
      ms += endedAt - sentAt;
      const result = `Result of step ${step}, in ${pick(paths, `${step}`)}:\n${sourceFile(`${round} step ${step}`, 1)}`;
      history.push(assistant(text), user(result));
      if (step === steps / 2) ms += await restart(server);
    }
    record("agentRun", ms / 1000);
  },
};
