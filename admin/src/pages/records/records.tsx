import { useState, type ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { request } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { FieldGrid, Input } from '../../components/fields';
import { ChoiceFilter, Filters, useFilter, useId } from '../../components/filters';
import { Form } from '../../components/form';
import { Code, Empty, Loaded, Note, Page, Panel } from '../../components/layout';
import { PersonalPanel } from '../../components/personal';
import { Status } from '../../components/status';
import { PagedTable, Table } from '../../components/table';
import { formatDay } from '../../components/time';
import { number } from '../../components/words';
import { graphql } from '../../generated';
import type { OpenRecordQuery } from '../../generated/graphql';
import { RunsChanged } from './runs';

const Tables = graphql(`
  query RecordTables {
    recordTables {
      name
      rowCount
      unindexedColumns
      size {
        tableBytes
      }
      rules {
        description
      }
    }
  }
`);

const Expiring = graphql(`
  query ExpiringRecords($id: String!, $withinDays: Int!, $after: String) {
    expiringRecords(table: $id, withinDays: $withinDays, after: $after) {
      nodes {
        key
        expiresAt
        submitted
      }
      pageInfo {
        ...Paging
      }
    }
  }
`);

const OpenRecord = graphql(`
  query OpenRecord($table: String!, $key: ID!) {
    record(table: $table, key: $key) {
      data
      expiresAt
    }
  }
`);

const DAYS_AHEAD: Record<string, number> = { '': 366, WITHIN_30_DAYS: 30, WITHIN_7_DAYS: 7, TODAY: 0 };

export const tablePath = (table: string): string => `/records/${encodeURIComponent(table)}`;
const recordPath = (table: string, key: string): string => `${tablePath(table)}/${encodeURIComponent(key)}`;

export function TablesPage(): ReactNode {
  const live = useLive(Tables, {}, { on: [RunsChanged], restMs: 2000 });
  return (
    <Page title="Saved records" intro="The tables in which the service’s forms keep people’s answers.">
      <Panel>
        <Loaded live={live}>
          {({ recordTables }) => (
            <Table
              rows={recordTables}
              empty="No record service is set up. Set SERVICE_NAME to serve one."
              columns={[
                {
                  name: 'Table',
                  cell: ({ name, unindexedColumns }) => (
                    <>
                      <Link to={tablePath(name)}>{name}</Link>
                      <Note>
                        {unindexedColumns.length > 0 &&
                          `No index on ${unindexedColumns.join(', ')}. Run: docket service indexes --create`}
                      </Note>
                    </>
                  ),
                },
                {
                  name: 'Retention',
                  cell: ({ rules }) => rules.map(({ description }) => description).join(' ') || 'Kept until deleted.',
                },
                { name: 'Records', kind: 'number', cell: ({ rowCount }) => number(rowCount) },
                {
                  name: 'Size',
                  kind: 'number',
                  cell: ({ size }) => <span className="unbroken">{number(Math.ceil(size.tableBytes / 1024))} kB</span>,
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

export function TablePage(): ReactNode {
  const id = useId();
  const navigate = useNavigate();
  const withinDays = DAYS_AHEAD[useFilter('expiry') ?? ''] ?? 0;
  const live = useLive(Expiring, { id, withinDays, after: useFilter('after') }, { on: [RunsChanged] });
  return (
    <Page title={id} parent={{ to: '/records', label: 'Saved records' }}>
      <Panel title="What expires when">
        <Filters>
          <ChoiceFilter name="expiry" of={Object.keys(DAYS_AHEAD).slice(1)} all="Within a year" />
        </Filters>
        <Loaded live={live}>
          {({ expiringRecords }) => (
            <PagedTable
              page={expiringRecords}
              noun="record"
              empty="No record expires in this time."
              columns={[
                { name: 'Record', cell: ({ key }) => key && <Link to={recordPath(id, key)}>Record {key}</Link> },
                {
                  name: 'State',
                  cell: ({ submitted }) =>
                    submitted === null ? null : (
                      <Status of={submitted ? 'SUBMITTED' : 'DRAFT'} tone={submitted ? 'good' : 'neutral'} />
                    ),
                },
                { name: 'Kept until', cell: ({ expiresAt }) => formatDay(expiresAt) },
              ]}
            />
          )}
        </Loaded>
      </Panel>
      <Panel title="Go to a record">
        <Form button="Go" submit={async ({ text }) => navigate(recordPath(id, text('key')))}>
          <FieldGrid>
            <Input name="key" label="Primary key" />
          </FieldGrid>
        </Form>
      </Panel>
    </Page>
  );
}

/** Each reading is logged, so it is read once, and only on request. */
export function RecordPage(): ReactNode {
  const { id: table = '', key = '' } = useParams();
  const [opened, setOpened] = useState<OpenRecordQuery>();
  const record = opened?.record;
  return (
    <Page
      title={`Record ${key}`}
      parent={{ to: tablePath(table), label: table }}
      intro={record?.expiresAt && `Kept until ${formatDay(record.expiresAt)}.`}
    >
      <PersonalPanel title="Contents">
        {record && <Code>{JSON.stringify(record.data, null, 2)}</Code>}
        {record === null && <Empty>There is no such record. It may have been deleted.</Empty>}
        {!opened && (
          <div className="prose">
            <p>These are someone’s answers. The audit log will record that you opened them.</p>
            <Action
              label="Open the contents"
              look="primary"
              run={async () => setOpened(await request(OpenRecord, { table, key }))}
            />
          </div>
        )}
      </PersonalPanel>
    </Page>
  );
}
