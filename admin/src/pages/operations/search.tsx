import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { useFilter } from '../../components/filters';
import { Loaded, Page, Panel } from '../../components/layout';
import { Table } from '../../components/table';
import { inWords } from '../../components/words';
import { graphql } from '../../generated';

const Search = graphql(`
  query Search($text: String!) {
    search(text: $text) {
      kind
      id
      title
    }
  }
`);

const KINDS: Record<string, { name: string; path: string }> = {
  PrintRequest: { name: 'Letter', path: '/letters/' },
  ExportFile: { name: 'Print file', path: '/files/' },
  ExportJob: { name: 'Export', path: '/exports/' },
  ActionPlan: { name: 'Plan', path: '/plans/' },
  Case: { name: 'Case', path: '/plans/cases/' },
  Action: { name: 'Action', path: '/actions/' },
  RecordTable: { name: 'Record table', path: '/records/' },
  Report: { name: 'Report', path: '/reports/' },
  Message: { name: 'E-mail', path: '/messages/' },
};

export function SearchPage(): ReactNode {
  const text = useFilter('text') ?? '';
  const results = useLive(Search, { text });
  return (
    <Page title="Search" intro={text && `Results for “${text}”`}>
      <Panel>
        <Loaded live={results}>
          {({ search }) => (
            <Table
              rows={search.map(({ kind, id, title }) => ({
                kind,
                title,
                to: KINDS[kind] && KINDS[kind].path + encodeURIComponent(id),
              }))}
              empty="Nothing was found. Try a whole reference, company number, action id or file name."
              columns={[
                { name: 'Result', cell: ({ to, title }) => (to ? <Link to={to}>{title}</Link> : title) },
                { name: 'Kind', cell: ({ kind }) => KINDS[kind]?.name ?? inWords(kind) },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
