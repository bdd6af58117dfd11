import { Download, Eraser, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import useSWRInfinite from "swr/infinite";
import { shortCount } from "../../client/usage-wording.ts";
import {
  type ActivityFilter,
  type ActivityTotals,
  formatCost,
  activityRoutes as routes,
  type Verification,
} from "../../contracts/activity.ts";
import { plural } from "../../contracts/plural.ts";
import { Button, IconButton } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { QueryState } from "../design/query-state.tsx";
import { Figures } from "../engine/figures.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { Section, SettingsPage } from "../shell/settings-page.tsx";
import { Row } from "./activity-row.tsx";
import { ClearDialog, ExportDialog } from "./dialogs.tsx";
import { Filters, useFilter } from "./filters.tsx";
import "../engine/engine.css";
import "./activity.css";

const refreshInterval = 5000;
const limit = 50;

export default function ActivityPage(): ReactNode {
  const filter = useFilter();
  const totals = useSWR(["activity-totals", filter], () => api.call(routes.totals, { query: filter }), {
    refreshInterval,
  });
  const [verified, setVerified] = useState<Verification>();
  const [dialog, setDialog] = useState<"export" | "clear">();
  const close = (): void => setDialog(undefined);
  const action = useAction();
  const verify = (): Promise<boolean> => action.run(async () => setVerified(await api.call(routes.verify, {})));
  const actions = (
    <>
      <IconButton icon={Eraser} label="Clear" onClick={() => setDialog("clear")} />
      <Button variant="quiet" onClick={() => setDialog("export")}>
        <Download /> Export
      </Button>
      <Button disabled={action.pending} onClick={verify}>
        <ShieldCheck /> Verify
      </Button>
    </>
  );

  return (
    <SettingsPage
      title="Activity"
      intro="What Roost did, and what left this machine. Open a request to see its exact bytes."
    >
      <div className="stack">
        <Filters />
        {totals.error && <QueryState query={totals} />}
        {totals.data && <Totals totals={totals.data} />}
      </div>
      <Section title="Log" action={actions}>
        <Failure error={action.error} />
        {verified && !action.pending && <Verdict {...verified} />}
        <Rows filter={filter} />
      </Section>
      {dialog === "export" && <ExportDialog filter={filter} onClose={close} />}
      {dialog === "clear" && <ClearDialog onClose={close} />}
    </SettingsPage>
  );
}

function Verdict({ ok, rows, problems }: Verification): ReactNode {
  if (ok) return <Callout text={`The log is intact: ${plural(rows, "row")}, none edited, removed or reordered.`} />;
  return <Callout tone="error" text={`The log was changed. ${problems.map(({ message }) => message).join(" ")}`} />;
}

function Totals({ totals }: { totals: ActivityTotals }): ReactNode {
  return (
    <section className="card" aria-label="Totals">
      <Figures
        figures={{
          "Model calls": totals.model_calls.toLocaleString(),
          "Tool runs": totals.tool_runs.toLocaleString(),
          "Cloud requests": totals.cloud_requests.toLocaleString(),
          "Tokens in": shortCount(totals.input_tokens),
          "Tokens out": shortCount(totals.output_tokens),
          Cost: totals.cost_usd === null ? "Unknown" : formatCost(totals.cost_usd),
        }}
      />
      {totals.unpriced_calls > 0 && (
        <small>
          The cost leaves out {plural(totals.unpriced_calls, "call")} with no price or no token count. Prices are in a
          model's settings, under Providers.
        </small>
      )}
    </section>
  );
}

function Rows({ filter }: { filter: ActivityFilter }): ReactNode {
  const { data, error, mutate, size, setSize, isValidating } = useSWRInfinite(
    (_, newer?: { next: number | null }) => (newer?.next === null ? null : ["activity", filter, newer?.next]),
    ([, , before]: [string, ActivityFilter, number?]) => api.call(routes.list, { query: { ...filter, limit, before } }),
    { refreshInterval },
  );
  if (!data) return <QueryState query={{ error, mutate }} />;
  const rows = data.flatMap((page) => page.data);
  if (rows.length === 0) {
    const filtered = Object.keys(filter).length > 0;
    return (
      <Callout
        text={filtered ? "Nothing matches these filters." : "Nothing yet. Each call and request will show here."}
      />
    );
  }
  return (
    <>
      <ul className="card activity-rows" aria-label="Rows">
        {rows.map((row) => (
          <Row key={row.seq} row={row} />
        ))}
      </ul>
      {data.at(-1)?.next && (
        <Button variant="quiet" disabled={isValidating && size > data.length} onClick={() => setSize(size + 1)}>
          Show older
        </Button>
      )}
    </>
  );
}
