import { timerOf } from "../plans/index.ts";

export const driveJob = "teams";
export const planJob = "plan-team";
export const choreJob = "team-chore";

export const { advance, advanceNow } = timerOf(driveJob);
