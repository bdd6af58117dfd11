import type { Priority } from "../../contracts/model-port.ts";

/** The lower goes first. Work ahead comes after all that was asked for. */
export const ranks: Record<Priority | "ahead", number> = { person: 0, schedule: 1, task: 2, housekeeping: 3, ahead: 4 };
