import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { ChoiceFilter, Filters, TextFilter, useFilter } from '../../components/filters';
import { Loaded, Page, Panel } from '../../components/layout';
import { BulkBar, selectColumn, useSelection } from '../../components/selection';
import { Status } from '../../components/status';
import { PagedTable, Table } from '../../components/table';
import { Age, Time } from '../../components/time';
import { number } from '../../components/words';
import { graphql } from '../../generated';
import type { PrintRequestStatus } from '../../generated/graphql';
import { LettersChanged } from './changes';
import { LetterActions } from './letter-actions';

const Letters = graphql(`
  query Letters($after: String, $status: PrintRequestStatus, $holdReason: String, $reference: String, $file: ID) {
    printRequests(after: $after, status: $status, holdReason: $holdReason, reference: $reference, exportFileId: $file) {
      nodes {
        actionId
        reference
        actionType
        status
        holdReason
        receivedAt
        exportFile {
          id
          name
        }
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
  }
`);

const HoldReasons = graphql(`
  query HoldReasons {
    holdReasons {
      reason
      count
      since
    }
  }
`);

const STATUSES: PrintRequestStatus[] = ['WAITING', 'HELD', 'EXPORTED', 'CANCELLED'];

function HoldReasonsPanel(): ReactNode {
  const live = useLive(HoldReasons, {}, { on: [LettersChanged], restMs: 1000 });
  return (
    <Panel title="Why letters are held">
      <Loaded live={live}>
        {({ holdReasons }) => (
          <Table
            rows={holdReasons}
            empty="No letters are held."
            columns={[
              {
                name: 'Reason',
                cell: ({ reason }) => <Link to={`?${new URLSearchParams({ status: 'HELD', reason })}`}>{reason}</Link>,
              },
              { name: 'Oldest', cell: ({ since }) => <Age at={since} /> },
              { name: 'Letters', kind: 'number', cell: ({ count }) => number(count) },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function LettersPage(): ReactNode {
  const status = useFilter<PrintRequestStatus>('status');
  const [holdReason, reference, file] = [useFilter('reason'), useFilter('reference'), useFilter('file')];
  const selection = useSelection();
  const ticked = selection.ids.length > 0;
  const changeable = status === 'HELD' || status === 'WAITING';
  const variables = { after: useFilter('after'), status, holdReason, reference, file };
  const live = useLive(Letters, variables, { on: [LettersChanged], hold: ticked });

  return (
    <Page title="Letters" intro="Every request to print, newest first. Open a held letter to correct it.">
      {status === 'HELD' && <HoldReasonsPanel />}
      <Panel>
        <Filters>
          <ChoiceFilter name="status" of={STATUSES} />
          {(holdReason ?? file) && (
            <span>
              Only those {file ? 'in one file' : 'held for one reason'}.{' '}
              <Link to={`?status=${status ?? ''}`}>Show the rest</Link>
            </span>
          )}
          <TextFilter name="reference" label="Reference" />
        </Filters>
        <Loaded live={live}>
          {({ printRequests: page }) => (
            <>
              {changeable && (
                <BulkBar
                  selection={selection}
                  matching={page.totalCount}
                  noun="letter"
                  onlyTicked={Boolean(reference ?? file)}
                >
                  {(limit) => (
                    <LetterActions
                      which={{
                        status,
                        holdReason,
                        limit,
                        actionIds: ticked ? selection.ids : null,
                        upTo: page.nodes[0]?.actionId,
                      }}
                      onDone={() => selection.set([])}
                    />
                  )}
                </BulkBar>
              )}
              <PagedTable
                page={page}
                noun="letter"
                empty="No letters match."
                columns={[
                  changeable &&
                    selectColumn(selection, ({ actionId, reference }: { actionId: string; reference: string }) => [
                      actionId,
                      reference,
                    ]),
                  {
                    name: 'Reference',
                    cell: ({ actionId, reference }) => <Link to={`/letters/${actionId}`}>{reference}</Link>,
                  },
                  { name: 'Action type', cell: ({ actionType }) => actionType },
                  { name: 'Status', cell: ({ status }) => <Status of={status} /> },
                  {
                    name: status === 'HELD' ? 'Reason' : 'File or reason',
                    cell: ({ exportFile, holdReason }) =>
                      exportFile ? <Link to={`/files/${exportFile.id}`}>{exportFile.name}</Link> : holdReason,
                  },
                  { name: 'Received', cell: ({ receivedAt }) => <Time at={receivedAt} /> },
                ]}
              />
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
