import { DatabaseSync } from "node:sqlite";
import { addProvider } from "../support/provider.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { followScript } from "../support/script.ts";

/** A server whose default model is scripted, and whose `answer` can be replaced. */
export async function startAway(options = {}) {
  const world = { roost: await startRoost(options), answer: followScript };
  const { model, requests } = await addProvider(world.roost, (body, seen) => world.answer(body, seen));
  const api = (...args) => world.roost.api(...args);
  await api("PATCH", "/settings", { default_model: model });
  const runs = async (id, kind = "schedules") => (await api("GET", `/${kind}/${id}/runs?limit=10000`)).data.reverse();

  return Object.assign(world, {
    api,
    model,
    requests,
    /** Oldest first. */
    runs,
    /** The history, once its statuses are these. */
    runsAre: (id, statuses, kind) =>
      eventually(async () => {
        const all = await runs(id, kind);
        if (String(all.map(({ status }) => status)) === String(statuses)) return all;
        throw new Error(`The runs are ${JSON.stringify(all)}, and not ${statuses}`);
      }),
    schedule: (fields) => api("POST", "/schedules", { name: "Brief", instructions: "Brief me.", ...fields }),
    notifications: async () => (await api("GET", "/inbox?limit=1000")).notifications.reverse(),
    refusal: async (...args) => {
      const response = await world.roost.request(...args);
      return `${response.status} ${(await response.json()).error?.message}`;
    },
    /** Changes what is stored, as time would have. */
    sql(statement, ...values) {
      using database = new DatabaseSync(world.roost.databaseFile, { timeout: 10_000 });
      return database.prepare(statement).all(...values);
    },
  });
}
