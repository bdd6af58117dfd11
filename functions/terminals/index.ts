/** The owner's shells, in tabs beside a chat. It has no tools, on purpose. */
import { eq } from "drizzle-orm";
import { terminalRoutes as routes } from "../../contracts/terminals.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { socketEndpoint } from "./socket.ts";
import { terminalTable } from "./tables.ts";
import {
  closeTerminal,
  createTerminal,
  listTerminals,
  renameTerminal,
  requireTerminal,
  restartTerminal,
} from "./tabs.ts";

export const terminals = defineFeature({
  routes: [
    handle(routes.list, async ({ platform }) => ({ data: await listTerminals(platform) })),
    handle(routes.create, ({ platform, body }) => createTerminal(platform, body)),
    handle(routes.rename, ({ platform, params, body }) => renameTerminal(platform, params.id, body.name)),
    handle(routes.restart, ({ platform, params }) => restartTerminal(platform, params.id)),
    handle(routes.close, async ({ platform, params, query }) => {
      await requireTerminal(platform, params.id);
      await closeTerminal(platform, params.id, query.force);
      return ok;
    }),
    socketEndpoint,
  ],
  async sessionErased(platform, chat) {
    const rows = await platform.database.select().from(terminalTable).where(eq(terminalTable.session_id, chat));
    for (const { id } of rows) await closeTerminal(platform, id, true);
  },
});
