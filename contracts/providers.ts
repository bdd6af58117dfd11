import { z } from "zod";
import { defineRoute, done, listOf } from "./route.ts";

const fields = {
  id: z.string().regex(/^[a-z0-9][\w.-]{0,63}$/i, "Use letters, digits, dots, dashes and underscores"),
  protocol: z.enum(["openai-chat"]),
  base_url: z
    .url({ protocol: /^https?$/, error: "Give a URL such as https://api.openai.com/v1" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "Put the key in api_key, not in the URL"),
  open: z.boolean().describe("Let programs on this machine use it without Roost's token"),
};

const apiKey = z
  .string()
  .trim()
  .max(8192)
  .regex(/^[ -~]*$/, "A key is one line of plain ASCII. Copy it again");

const provider = z.object({ ...fields, has_key: z.boolean(), created_at: z.iso.datetime() });
export type Provider = z.infer<typeof provider>;

export const providerRoutes = {
  create: defineRoute({
    method: "POST",
    path: "/providers",
    summary: "Add a remote provider. Its models are named provider/model",
    access: "owner",
    body: z.strictObject({ ...fields, open: fields.open.default(false), api_key: apiKey.optional() }),
    response: provider,
    status: 201,
  }),
  list: defineRoute({
    method: "GET",
    path: "/providers",
    summary: "List providers, without their keys",
    access: "owner",
    response: listOf(provider),
  }),
  change: defineRoute({
    method: "PATCH",
    path: "/providers/:id",
    summary: "Edit a provider; an empty api_key removes its key",
    access: "owner",
    body: z
      .strictObject({ ...fields, api_key: apiKey })
      .omit({ id: true })
      .partial(),
    response: provider,
  }),
  remove: defineRoute({
    method: "DELETE",
    path: "/providers/:id",
    summary: "Remove a provider and its key",
    access: "owner",
    response: done,
  }),
};
