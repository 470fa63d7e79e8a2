import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { useFilter, useId } from '../../components/filters';
import { Loaded, Note, NotFound, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { PagedTable, Table } from '../../components/table';
import { formatTime, Time } from '../../components/time';
import { number } from '../../components/words';
import { graphql } from '../../generated';
import type { RetentionRunTrigger } from '../../generated/graphql';

const Runs = graphql(`
  query RetentionRuns($after: String) {
    retentionRuns(first: 10, after: $after) {
      nodes {
        id
        status
        trigger
        createdAt
        finishedAt
        rowsDeleted
      }
      pageInfo {
        ...Paging
      }
    }
  }
`);

const Run = graphql(`
  query RetentionRun($id: ID!) {
    retentionRun(id: $id) {
      status
      createdAt
      outcomes {
        rule {
          table
          description
        }
        rowsDeleted
        rowsHeld
        rowsBlocked
        error
      }
    }
  }
`);

export const RunsChanged = graphql(`
  subscription RunsChanged {
    retentionRunChanged {
      resync
    }
  }
`);

const TRIGGERS: Record<RetentionRunTrigger, string> = {
  SCHEDULE: 'The schedule',
  REQUEST: 'A request',
  REST: 'A REST call',
};

export function RunsPanel(): ReactNode {
  const live = useLive(Runs, { after: useFilter('after') }, { on: [RunsChanged] });
  return (
    <Panel title="Past runs">
      <Loaded live={live}>
        {({ retentionRuns }) => (
          <PagedTable
            page={retentionRuns}
            noun="run"
            empty="Retention has not run yet."
            columns={[
              {
                name: 'Started',
                cell: ({ id, createdAt }) => (
                  <Link to={`/retention/${id}`}>
                    <Time at={createdAt} />
                  </Link>
                ),
              },
              { name: 'Status', cell: ({ status }) => <Status of={status} /> },
              { name: 'Started by', cell: ({ trigger }) => TRIGGERS[trigger] },
              { name: 'Finished', cell: ({ finishedAt }) => <Time at={finishedAt} /> },
              { name: 'Deleted', kind: 'number', cell: ({ rowsDeleted }) => number(rowsDeleted) },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function RunPage(): ReactNode {
  const live = useLive(Run, { id: useId() }, { on: [RunsChanged] });
  return (
    <Loaded live={live}>
      {({ retentionRun: run }) =>
        !run ? (
          <NotFound noun="retention run" />
        ) : (
          <Page
            title={`Retention run of ${formatTime(run.createdAt)}`}
            parent={{ to: '/retention', label: 'Retention' }}
            status={<Status of={run.status} />}
            intro="Held records wait for bank holiday dates. Blocked ones are kept by a foreign key, a trigger or a lock."
          >
            <Panel>
              <Table
                rows={run.outcomes}
                empty="No rule has been applied."
                columns={[
                  {
                    name: 'Rule',
                    cell: ({ rule, error }) => (
                      <>
                        {rule.description}
                        <Note>{error}</Note>
                      </>
                    ),
                  },
                  { name: 'Deleted', kind: 'number', cell: ({ rowsDeleted }) => number(rowsDeleted) },
                  { name: 'Held', kind: 'number', cell: ({ rowsHeld }) => number(rowsHeld) },
                  { name: 'Blocked', kind: 'number', cell: ({ rowsBlocked }) => number(rowsBlocked) },
                ]}
              />
            </Panel>
          </Page>
        )
      }
    </Loaded>
  );
}
