import { z } from "zod";
import { providerId } from "./providers.ts";
import { defineRoute, done, listOf } from "./route.ts";

export const poolPrefix = "pool";
export const poolLimits = { pools: 100, members: 32 };

const fields = z.object({
  members: z
    .array(z.string().trim().min(1).max(512))
    .min(1)
    .max(poolLimits.members)
    .overwrite((ids) => [...new Set(ids)])
    .describe("The same model on each back end: a local one, a peer's or a provider's"),
  first_token_seconds: z.int().min(1).max(3600).describe("A member that has written nothing by then is passed over"),
});
export type PoolFields = z.infer<typeof fields>;
export const usualFirstTokenSeconds = 300;

const standing = z.object({
  model: z.string(),
  error: z.string().nullable().describe("Why it is passed over. Null if it is taken to be well"),
  checked_at: z.iso.datetime().nullable(),
  chats: z.int().describe("Those kept on it that have been used in the last hour"),
});

export const pool = z.object({
  name: providerId,
  model: z.string().describe("What a request names: pool/NAME"),
  ...fields.shape,
  health: z.array(standing),
  created_at: z.iso.datetime(),
});
export type Pool = z.infer<typeof pool>;

const newPool = z.strictObject({
  name: providerId.toLowerCase(),
  ...fields.partial({ first_token_seconds: true }).shape,
});
export type NewPool = z.infer<typeof newPool>;

const access = "owner";
const onOne = { method: "POST", access, response: pool } as const;

export const poolRoutes = {
  create: defineRoute({
    ...onOne,
    path: "/pools",
    summary: "Give several back ends one model name, pool/NAME",
    body: newPool,
    status: 201,
  }),
  list: defineRoute({
    method: "GET",
    path: "/pools",
    summary: "List pools, with their members' health",
    access,
    response: listOf(pool),
  }),
  change: defineRoute({
    ...onOne,
    method: "PATCH",
    path: "/pools/:name",
    summary: "Change a pool",
    body: fields.partial().strict(),
  }),
  check: defineRoute({ ...onOne, path: "/pools/:name/check", summary: "Check each member now" }),
  remove: defineRoute({
    method: "DELETE",
    path: "/pools/:name",
    summary: "Delete a pool. Its members stay",
    access,
    response: done,
  }),
};
