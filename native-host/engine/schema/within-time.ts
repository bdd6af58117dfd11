import { createContext, Script } from "node:vm";

const context = createContext();
const script = new Script("work()");

/** Only a script's timeout can interrupt a regular expression that backtracks without end. */
export function withinTime<Result>(seconds: number, work: () => Result, otherwise: () => Result): Result {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: seconds * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return otherwise();
    throw error;
  } finally {
    context.work = undefined;
  }
}
