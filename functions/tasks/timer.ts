import { timerOf } from "../plans/index.ts";

export const driveJob = "tasks";
export const planJob = "plan";

export const { advance, advanceNow } = timerOf(driveJob);
