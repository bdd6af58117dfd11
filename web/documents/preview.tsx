import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { documentRoutes, type Outline, type Place } from "../../contracts/documents.ts";
import { placeQuery } from "../../contracts/places.ts";
import { plural } from "../../contracts/plural.ts";
import { Callout } from "../design/callout.tsx";
import { QueryState } from "../design/query-state.tsx";
import { addressOf, api } from "../server/api.ts";
import { lazy } from "../shell/lazy.tsx";
import { Blocks } from "./blocks.tsx";
import { Tables } from "./tables.tsx";
import type { Stored } from "./use-page.ts";
import "./documents.css";

const PdfPages = lazy(() => import("./pdf-pages.tsx"));

type View = "Pages" | "Tables" | "Text";

function viewsOf({ format, tables }: Outline): View[] {
  const grids: View[] = tables[0] ? ["Tables"] : [];
  if (format === "csv" || format === "xlsx") return [...grids, "Text"];
  return format === "pdf" ? ["Pages", "Text", ...grids] : ["Text", ...grids];
}

interface OpenedProps {
  params: Stored;
  name: string;
  place?: Place;
}

function Opened({ params, name, place }: OpenedProps): ReactNode {
  const [chosen, choose] = useState<View>();
  const at = place ? placeQuery(place) : "";
  const query = useSWRImmutable(
    ["document-outline", params, at],
    async () => ({
      outline: await api.call(documentRoutes.outline, { params }),
      found: at ? (await api.call(documentRoutes.locate, { params, query: { place: at } })).found : null,
    }),
    { keepPreviousData: false },
  );
  if (!query.data) return <QueryState query={query} />;
  const { outline, found } = query.data;
  const { warnings, format, tables } = outline;
  const views = viewsOf(outline);
  const view = chosen ?? (found && format !== "pdf" ? "Text" : views[0]);
  return (
    <>
      <div className="document-bar">
        {views.length > 1 &&
          views.map((one) => (
            <button key={one} type="button" aria-pressed={one === view} onClick={() => choose(one)}>
              {one}
            </button>
          ))}
        <small className="grow">{outline.pages && plural(outline.pages, format === "pptx" ? "slide" : "page")}</small>
        <a href={addressOf(documentRoutes.file, params)} download>
          <Download /> Original
        </a>
      </div>
      {at && !found && <Callout tone="warning" text="That place is not in this document. It may have changed since." />}
      {warnings[0] && (
        <details className="document-warnings">
          <summary>{plural(warnings.length, "note")} on how it was read</summary>
          <ul>
            {warnings.map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </ul>
        </details>
      )}
      {view === "Pages" && <PdfPages params={params} name={name} marked={place?.page} />}
      {view === "Tables" && <Tables params={params} tables={tables} />}
      {view === "Text" && <Blocks params={params} name={name} outline={outline} marked={found} />}
    </>
  );
}

export default function Preview({
  chat,
  id,
  ...rest
}: Omit<OpenedProps, "params"> & { chat: string; id: string }): ReactNode {
  return (
    <div className="document-preview">
      <Opened key={`${chat} ${id} ${placeQuery(rest.place ?? {})}`} params={{ holder: chat, blob: id }} {...rest} />
    </div>
  );
}
