import type { ReactNode } from "react";
import { Failure, ServerText } from "../design/callout.tsx";
import { isActive, useLocalModels, useSetup } from "../server/queries.ts";
import { Page } from "../shell/page.tsx";
import { RecommendationRow, SourceForm } from "./add-model.tsx";
import { DownloadRow } from "./download-row.tsx";
import { InstalledRow } from "./installed-row.tsx";

export function ModelsPage(): ReactNode {
  const { data: setup, error } = useSetup();
  const { data: installed = [] } = useLocalModels();
  const downloads = (setup?.downloads ?? []).filter(({ state }) => state !== "done");
  const arriving = new Set(downloads.filter(isActive).map(({ source }) => source));

  return (
    <Page title="Models" hideTitle>
      <div className="page-scroll">
        <div className="column models-page">
          <div className="stack">
            <h2 className="display">Models</h2>
            <p className="muted">These run on this machine, so what you say to them stays here.</p>
            <SourceForm />
            {!setup && <Failure error={error} />}
            {setup?.notices.map((notice) => (
              <p key={notice} className="muted">
                <ServerText text={notice} />
              </p>
            ))}
          </div>
          <Group label="Downloads">
            {downloads.map((download) => (
              <DownloadRow key={download.id} download={download} />
            ))}
          </Group>
          <Group label="Installed">
            {installed.map((model) => (
              <InstalledRow key={model.id} model={model} />
            ))}
          </Group>
          <Group label="Recommended">
            {(setup?.recommendations ?? []).map((model) => (
              <RecommendationRow key={model.source} model={model} downloading={arriving.has(model.source)} />
            ))}
          </Group>
        </div>
      </div>
    </Page>
  );
}

function Group({ label, children }: { label: string; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <section>
      <h3>{label}</h3>
      <ul className="card" aria-label={label}>
        {children}
      </ul>
    </section>
  );
}
