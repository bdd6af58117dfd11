import { z } from "zod";

/** `server.json`, which a ready server keeps in its home. */
export const serverFile = z.object({ url: z.url(), pid: z.int() });
export type ServerFile = z.infer<typeof serverFile>;
