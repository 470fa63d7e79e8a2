import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { ChoiceFilter, Filters, useFilter } from '../../components/filters';
import { Loaded, Note, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { PagedTable, type Column } from '../../components/table';
import { Time } from '../../components/time';
import { count, number } from '../../components/words';
import { graphql } from '../../generated';
import type { ExportFileStatus, FileRowFragment } from '../../generated/graphql';
import { FilesChanged } from './changes';

graphql(`
  fragment FileRow on ExportFile {
    id
    name
    status
    rowCount
    createdAt
    sentAt
    lastError
    reported
  }
`);

const Files = graphql(`
  query Files($after: String, $status: ExportFileStatus, $reported: Boolean) {
    exportFiles(after: $after, status: $status, reported: $reported) {
      nodes {
        ...FileRow
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
    failed: exportFiles(status: FAILED, first: 1) {
      totalCount
    }
  }
`);

const ResendFailed = graphql(`
  mutation ResendFailedFiles {
    exportFilesResendFailed {
      count
      userErrors {
        ...Problem
      }
    }
  }
`);

const STATUSES: ExportFileStatus[] = ['QUEUED', 'SENDING', 'SUCCEEDED', 'FAILED', 'UNCERTAIN'];

export const fileColumns: Column<FileRowFragment>[] = [
  {
    name: 'File',
    cell: ({ id, name, lastError }) => (
      <>
        <Link to={`/files/${id}`}>{name}</Link>
        <Note>{lastError}</Note>
      </>
    ),
  },
  { name: 'Status', cell: ({ status }) => <Status of={status} /> },
  { name: 'Written', cell: ({ createdAt }) => <Time at={createdAt} /> },
  { name: 'Delivered', cell: ({ sentAt }) => <Time at={sentAt} /> },
  { name: 'Reported', cell: ({ reported }) => (reported ? 'Yes' : 'No') },
  { name: 'Letters', kind: 'number', cell: ({ rowCount }) => number(rowCount) },
];

function ResendAll({ failed }: { failed: number }): ReactNode {
  const navigate = useNavigate();
  async function run(): Promise<string> {
    const queued = await mutate(ResendFailed, {});
    // The list of failed files is now empty. The whole list shows them arrive.
    await navigate('/files');
    return `Queued ${count(queued.count ?? 0, 'file')} to be sent.`;
  }
  return (
    <Action
      label="Resend all failed files"
      look="primary"
      needs="PRINTING_OPERATE"
      ask={{ title: 'Resend every failed file?', button: `Send ${count(failed, 'file')}` }}
      run={run}
    >
      <p>The printer does not have them, so nobody gets a letter twice. Uncertain files are left for you to decide.</p>
    </Action>
  );
}

export function FilesPage(): ReactNode {
  const reporting = useFilter('reporting');
  const variables = {
    after: useFilter('after'),
    status: useFilter<ExportFileStatus>('status'),
    reported: reporting === undefined ? undefined : reporting === 'REPORTED',
  };
  const live = useLive(Files, variables, { on: [FilesChanged] });
  const failed = live.data?.failed.totalCount ?? 0;
  return (
    <Page
      title="Print files"
      intro="What has gone, or is going, to the printer. Open a file to download, resend or decide it."
      actions={failed > 0 && <ResendAll failed={failed} />}
    >
      <Panel>
        <Filters>
          <ChoiceFilter name="status" of={STATUSES} />
          <ChoiceFilter name="reporting" of={['NOT_REPORTED', 'REPORTED']} all="Either" />
        </Filters>
        <Loaded live={live}>
          {({ exportFiles }) => (
            <PagedTable page={exportFiles} noun="file" columns={fileColumns} empty="No files match." />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
