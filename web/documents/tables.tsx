import { type ReactNode, useState } from "react";
import { documentRoutes, type TableOutline } from "../../contracts/documents.ts";
import { plural } from "../../contracts/plural.ts";
import { RowsTable } from "../databases/rows-table.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { Pager } from "./pager.tsx";
import { type Stored, usePage } from "./use-page.ts";

function Rows({ params, index, table }: { params: Stored; index: number; table: TableOutline }): ReactNode {
  const paged = usePage(["document-rows", params, index], 0, (range) =>
    api.call(documentRoutes.rows, { params, query: { table: index, ...range } }),
  );
  const rows = paged.query.data;
  return (
    <>
      {rows ? (
        <RowsTable key={paged.offset} label={table.name} result={{ columns: table.columns, rows }} />
      ) : (
        <div className="document-scroll">
          <QueryState query={paged.query} />
        </div>
      )}
      <Pager paged={paged} total={table.row_count} label="Rows" />
    </>
  );
}

/** The cells as they are computed with. */
export function Tables({ params, tables }: { params: Stored; tables: TableOutline[] }): ReactNode {
  const [index, choose] = useState(0);
  const table = tables[index];
  return (
    <>
      {tables.length > 1 && (
        <select
          className="input"
          aria-label="Table"
          value={index}
          onChange={({ target }) => choose(Number(target.value))}
        >
          {tables.map(({ name, row_count }, at) => (
            <option key={at} value={at}>{`${name} (${plural(row_count, "row")})`}</option>
          ))}
        </select>
      )}
      {table && <Rows key={index} params={params} index={index} table={table} />}
    </>
  );
}
