/** The worker, counting what its objects do. Under `wrangler dev` they share one isolate, and so one tally. */
import worker, * as objects from "../../worker.ts";

const counts = { alarms_run: 0, alarms_set: 0, object_rows_written: 0, jobs_calls: 0 };

const counted = (Base) =>
  class extends Base {
    constructor(state, env) {
      const { storage } = state;
      const [exec, setAlarm] = [storage.sql.exec.bind(storage.sql), storage.setAlarm.bind(storage)];
      storage.sql.exec = (...given) => {
        const cursor = exec(...given);
        counts.object_rows_written += cursor.rowsWritten;
        return cursor;
      };
      storage.setAlarm = (at) => {
        counts.alarms_set++;
        return setAlarm(at);
      };
      super(state, env);
    }

    alarm() {
      counts.alarms_run++;
      return super.alarm();
    }
  };

export const Session = counted(objects.Session);
export const Agent = counted(objects.Agent);
export class Jobs extends counted(objects.Jobs) {
  schedule(...given) {
    counts.jobs_calls++;
    return super.schedule(...given);
  }
}

export default {
  fetch: (request, ...rest) =>
    request.url.endsWith("/counts") ? Response.json(counts) : worker.fetch(request, ...rest),
};
