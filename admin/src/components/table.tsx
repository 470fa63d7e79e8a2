import type { ReactNode } from 'react';
import { Link, useLocation, useSearchParams } from 'react-router';
import { Empty } from './layout';
import { None } from './time';
import { count } from './words';

export interface Column<Row> {
  name: string;
  cell: (row: Row) => ReactNode;
  kind?: 'number' | 'actions' | 'select';
}

interface TableProps<Row> {
  /** What one row is, such as "letter". */
  noun: string;
  columns: (Column<Row> | false)[];
  empty: ReactNode;
}

const keyOf = (row: object, index: number): string =>
  String('id' in row ? row.id : 'actionId' in row ? row.actionId : 'name' in row ? row.name : index);

export function Table<Row extends object>({
  rows,
  columns,
  empty,
}: Omit<TableProps<Row>, 'noun'> & { rows: Row[] }): ReactNode {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const shown = columns.filter((column) => column !== false);
  return (
    <table className="govuk-table">
      <thead>
        <tr>
          {shown.map(({ name, kind }) => (
            <th key={name} scope="col" className={`govuk-table__header cell--${kind ?? 'text'}`}>
              {kind === 'actions' || kind === 'select' ? <span className="govuk-visually-hidden">{name}</span> : name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf(row, index)}>
            {shown.map(({ name, kind, cell }) => (
              <td key={name} data-label={name} className={`govuk-table__cell cell--${kind ?? 'text'}`}>
                <div>{cell(row) ?? (kind === 'actions' ? null : <None />)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export interface Connection<Row> {
  nodes: Row[];
  totalCount?: number;
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

/** One page of a connection. The cursor is the URL's `after`; the way back is kept in the browser's history. */
export function PagedTable<Row extends object>({
  page,
  noun,
  ...table
}: TableProps<Row> & { page: Connection<Row> }): ReactNode {
  const [params] = useSearchParams();
  const after = params.get('after');
  const trail = (useLocation().state as (string | null)[] | null) ?? [];
  const { nodes, totalCount, pageInfo } = page;

  function at(cursor?: string | null): { search: string } {
    const next = new URLSearchParams(params);
    if (cursor) next.set('after', cursor);
    else next.delete('after');
    return { search: next.toString() };
  }

  return (
    <>
      <Table rows={nodes} {...table} />
      {(after || pageInfo.hasNextPage || Boolean(totalCount)) && (
        <nav className="paging" aria-label={`Pages of ${noun}s`}>
          <span className="quiet">{totalCount !== undefined && count(totalCount, noun)}</span>
          {after && (
            <Link to={at(trail.at(-1))} state={trail.slice(0, -1)}>
              {trail.length > 0 ? 'Previous page' : 'First page'}
            </Link>
          )}
          {pageInfo.hasNextPage && (
            <Link to={at(pageInfo.endCursor)} state={[...trail, after]}>
              Next page
            </Link>
          )}
        </nav>
      )}
    </>
  );
}
