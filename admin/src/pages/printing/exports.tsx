import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { ChoiceFilter, Filters, useFilter, useId } from '../../components/filters';
import { Columns, Facts, Loaded, Note, NotFound, Page, Panel } from '../../components/layout';
import { Progress, Status } from '../../components/status';
import { PagedTable, Table, type Column } from '../../components/table';
import { formatTime, Time } from '../../components/time';
import { Attempts } from '../../components/timeline';
import { count } from '../../components/words';
import { graphql } from '../../generated';
import type { ExportJobStatus, JobRowFragment } from '../../generated/graphql';
import { OverviewChanged } from '../overview/concerns';
import { FilesChanged, JobsChanged } from './changes';
import { fileColumns } from './files';

graphql(`
  fragment JobRow on ExportJob {
    id
    status
    createdAt
    rowsDone
    rowsTotal
    rowsHeld
    files {
      id
      name
      status
    }
  }
`);

const Exports = graphql(`
  query Exports($first: Int! = 25, $after: String, $status: ExportJobStatus) {
    exportJobs(first: $first, after: $after, status: $status) {
      nodes {
        ...JobRow
      }
      pageInfo {
        ...Paging
      }
    }
  }
`);

const Export = graphql(`
  query Export($id: ID!) {
    exportJob(id: $id) {
      ...JobRow
      finishedAt
      attempts {
        at
        error
      }
      files {
        ...FileRow
      }
    }
  }
`);

const Waiting = graphql(`
  query Waiting {
    printRequests(status: WAITING, first: 1) {
      totalCount
    }
  }
`);
const RunExport = graphql(`
  mutation RunExport {
    exportRun {
      exportJob {
        id
      }
      userErrors {
        ...Problem
      }
    }
  }
`);

const STATUSES: ExportJobStatus[] = ['QUEUED', 'RENDERING', 'SENDING', 'SUCCEEDED', 'FAILED'];
const FILES_LISTED = 3;
const NO_EXPORTS = 'There are no exports to show. One starts on schedule whenever letters are waiting.';

const JobProgress = ({ rowsDone, rowsTotal }: JobRowFragment): ReactNode => (
  <Progress done={rowsDone} total={rowsTotal} label="Letters done" />
);

const columns: Column<JobRowFragment>[] = [
  {
    name: 'Started',
    cell: ({ id, createdAt }) => (
      <Link to={`/exports/${id}`}>
        <Time at={createdAt} />
      </Link>
    ),
  },
  { name: 'Status', cell: ({ status }) => <Status of={status} /> },
  {
    name: 'Letters',
    cell: (job) => (
      <>
        <JobProgress {...job} />
        {job.rowsHeld > 0 && <span className="quiet"> ({job.rowsHeld} held)</span>}
      </>
    ),
  },
  {
    name: 'Files',
    cell: ({ files }) =>
      files.length === 0 ? null : (
        <>
          {files.slice(0, FILES_LISTED).map(({ id, name, status }) => (
            <div key={id} className="named-status">
              <Link to={`/files/${id}`}>{name}</Link>
              {status !== 'SUCCEEDED' && <Status of={status} />}
            </div>
          ))}
          <Note>{files.length > FILES_LISTED && `and ${files.length - FILES_LISTED} more`}</Note>
        </>
      ),
  },
];

/** It only brings the next scheduled export forward, so it does not ask first. */
function RunExportNow(): ReactNode {
  const waiting = useLive(Waiting, {}, { on: [OverviewChanged], restMs: 1000 }).data?.printRequests.totalCount;
  async function run(): Promise<string> {
    const { exportJob } = await mutate(RunExport);
    return exportJob ? 'Export started.' : 'No letters are waiting, so there is nothing to export.';
  }
  return (
    <>
      {waiting !== undefined && <span className="quiet">{count(waiting, 'letter')} waiting</span>}
      <Action label="Run export now" look="primary" needs="PRINTING_OPERATE" run={run} />
    </>
  );
}

export function RecentExports(): ReactNode {
  const live = useLive(Exports, { first: 5 }, { on: [JobsChanged, FilesChanged] });
  return (
    <Panel title="Recent exports" actions={<RunExportNow />}>
      <Loaded live={live}>
        {({ exportJobs }) => <Table rows={exportJobs.nodes} columns={columns} empty={NO_EXPORTS} />}
      </Loaded>
    </Panel>
  );
}

export function ExportsPage(): ReactNode {
  const variables = { after: useFilter('after'), status: useFilter<ExportJobStatus>('status') };
  const live = useLive(Exports, variables, { on: [JobsChanged, FilesChanged] });
  return (
    <Page
      title="Exports"
      intro="Each export writes the waiting letters into files and sends them to the printer."
      actions={<RunExportNow />}
    >
      <Panel>
        <Filters>
          <ChoiceFilter name="status" of={STATUSES} />
        </Filters>
        <Loaded live={live}>
          {({ exportJobs }) => <PagedTable page={exportJobs} noun="export" columns={columns} empty={NO_EXPORTS} />}
        </Loaded>
      </Panel>
    </Page>
  );
}

export function ExportPage(): ReactNode {
  const live = useLive(Export, { id: useId() }, { on: [JobsChanged, FilesChanged] });
  return (
    <Loaded live={live}>
      {({ exportJob: job }) =>
        !job ? (
          <NotFound noun="export" />
        ) : (
          <Page
            title={`Export of ${formatTime(job.createdAt)}`}
            parent={{ to: '/exports', label: 'Exports' }}
            status={<Status of={job.status} />}
          >
            <Panel title="Files">
              <Table rows={job.files} columns={fileColumns} empty="It has written no files." />
            </Panel>
            <Columns>
              <Panel title="Details">
                <Facts
                  of={{
                    Letters: <JobProgress {...job} />,
                    Held: job.rowsHeld > 0 && <Link to="/letters?status=HELD">{count(job.rowsHeld, 'letter')}</Link>,
                    Finished: <Time at={job.finishedAt} />,
                    Id: <code>{job.id}</code>,
                  }}
                />
              </Panel>
              <Attempts of={job.attempts} />
            </Columns>
          </Page>
        )
      }
    </Loaded>
  );
}
