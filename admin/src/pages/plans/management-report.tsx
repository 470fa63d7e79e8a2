import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { useFilter } from '../../components/filters';
import { Download, Empty, Loaded, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { PagedTable, Table } from '../../components/table';
import { formatDay, formatTime, Time } from '../../components/time';
import { number } from '../../components/words';
import { graphql } from '../../generated';

const Report = graphql(`
  query ManagementReport($id: ID, $after: String) {
    managementReport(id: $id) {
      createdAt
      downloadUrl
      rows {
        actionPlanName
        actionType
        triggerAt
        startDate
        createdOn
        state
        count
      }
    }
    managementReports(first: 10, after: $after) {
      nodes {
        id
        createdAt
        rowCount
      }
      pageInfo {
        ...Paging
      }
    }
  }
`);

const Run = graphql(`
  mutation RunManagementReport {
    managementReportRun {
      userErrors {
        ...Problem
      }
    }
  }
`);

export function ManagementReportPage(): ReactNode {
  const navigate = useNavigate();
  const live = useLive(Report, { id: useFilter('id'), after: useFilter('after') });
  const run = (): Promise<string> =>
    mutate(Run)
      .then(() => navigate({ search: '' }))
      .then(() => 'Report made.');
  return (
    <Page
      title="Management report"
      intro="Each rule’s actions by state, as they stood when the report was made."
      actions={<Action label="Make one now" look="primary" needs="SCHEDULES_MANAGE" run={run} />}
    >
      <Loaded live={live}>
        {({ managementReport: report, managementReports }) =>
          !report ? (
            <Panel>
              <Empty>There is no report to show. One is made on schedule, or you can make one now.</Empty>
            </Panel>
          ) : (
            <>
              <Panel
                title={`As at ${formatTime(report.createdAt)}`}
                actions={<Download url={report.downloadUrl}>Download CSV</Download>}
              >
                <Table
                  rows={report.rows}
                  empty="No plan had a rule."
                  columns={[
                    { name: 'Plan', cell: ({ actionPlanName }) => actionPlanName },
                    { name: 'Action type', cell: ({ actionType }) => actionType },
                    { name: 'Rule due', cell: ({ triggerAt }) => <Time at={triggerAt} /> },
                    { name: 'Exercise start', cell: ({ startDate }) => startDate && formatDay(startDate) },
                    { name: 'Made on', cell: ({ createdOn }) => createdOn && formatDay(createdOn) },
                    { name: 'State', cell: ({ state }) => <Status of={state ?? 'NO_ACTION_YET'} /> },
                    { name: 'Count', kind: 'number', cell: ({ count }) => number(count) },
                  ]}
                />
              </Panel>
              <Panel title="All reports">
                <PagedTable
                  page={managementReports}
                  noun="report"
                  empty="There are no older reports."
                  columns={[
                    {
                      name: 'Made',
                      cell: ({ id, createdAt }) => (
                        <Link to={`?id=${id}`}>
                          <Time at={createdAt} />
                        </Link>
                      ),
                    },
                    { name: 'Rows', kind: 'number', cell: ({ rowCount }) => number(rowCount) },
                  ]}
                />
              </Panel>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
