import { z } from "zod";

const identity = z.object({
  version: z.string(),
  home_id: z.string(),
  token: z.string(),
  network_address: z.string().nullable(),
});

export const systemMethods = {
  identity: { input: z.object({}), output: identity },
  /** Where other machines reach the worker now. */
  origins: { input: z.object({}), output: z.array(z.string()) },
  ready: { input: z.object({}), output: z.boolean() },
  /** The date, time and zone of this machine, in words. workerd knows only UTC. */
  localTime: { input: z.object({}), output: z.string() },
  /** Its IANA name, as it is now. */
  timeZone: { input: z.object({}), output: z.string() },
  diskFull: { input: z.object({}), output: z.boolean() },
  /** Of the disk that holds the home, from 0 to 1. */
  freeShare: { input: z.object({}), output: z.number() },
  shutdown: { input: z.object({}), output: z.null() },
};
