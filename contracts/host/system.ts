import { z } from "zod";

const identity = z.object({
  version: z.string(),
  home_id: z.string(),
  token: z.string(),
  network_address: z.string().nullable(),
});

export const systemMethods = {
  identity: { input: z.object({}), output: identity },
  ready: { input: z.object({}), output: z.boolean() },
  diskFull: { input: z.object({}), output: z.boolean() },
  shutdown: { input: z.object({}), output: z.null() },
};
