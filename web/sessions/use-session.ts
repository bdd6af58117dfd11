import { useEffect, useState } from "react";
import { followSession } from "../../client/follow-session.ts";
import { applyEvent } from "../../client/session-view.ts";
import { type RoostError, toRoostError } from "../../contracts/errors.ts";
import { type SessionView, sessionRoutes } from "../../contracts/sessions.ts";
import { useVisible } from "../browser/use-visible.ts";
import { api } from "../server/api.ts";
import { refresh } from "../server/queries.ts";

const retryMs = 1000;

interface Followed {
  view?: SessionView;
  error?: RoostError;
}

/** One chat as the server reports it, kept current through its event stream. */
export function useSession(id: string): Followed {
  const [followed, setFollowed] = useState<Followed>({});
  // A browser opens at most six connections to a server, so a hidden tab gives its stream up.
  const visible = useVisible();
  useEffect(() => {
    if (!visible) return;
    const controller = new AbortController();
    void follow(id, controller.signal, setFollowed);
    return () => controller.abort();
  }, [id, visible]);
  return followed;
}

async function follow(id: string, signal: AbortSignal, show: (followed: Followed) => void): Promise<void> {
  try {
    let view = await api.call(sessionRoutes.show, { params: { id }, signal });
    show({ view });
    for await (const event of followSession(api, id, { after: view.cursor, signal, onOutage: refresh })) {
      const { state, title } = view;
      view = applyEvent(view, event);
      show({ view });
      if (view.state !== state || view.title !== title) void refresh();
    }
  } catch (thrown) {
    if (signal.aborted) return;
    const error = toRoostError(thrown);
    void refresh();
    if (error.code === "unavailable") setTimeout(follow, retryMs, id, signal, show);
    else show({ error });
  }
}
