import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { Filters, TextFilter, useFilter } from '../../components/filters';
import { Loaded, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { PagedTable } from '../../components/table';
import { Time } from '../../components/time';
import { graphql } from '../../generated';

const AuditLog = graphql(`
  query AuditLog($after: String, $action: String, $actorId: ID) {
    auditLog(after: $after, action: $action, actorId: $actorId) {
      nodes {
        id
        at
        actorId
        actorName
        action
        subject
        outcome
      }
      pageInfo {
        ...Paging
      }
    }
  }
`);

export const AuditChanged = graphql(`
  subscription AuditChanged {
    auditEntryChanged {
      resync
    }
  }
`);

export function AuditPage(): ReactNode {
  const filter = { action: useFilter('action'), actorId: useFilter('actorId') };
  const log = useLive(AuditLog, { ...filter, after: useFilter('after') }, { on: [AuditChanged] });
  return (
    <Page
      title="Audit log"
      intro="Every administrative change, whether made here, through the API or on the command line."
    >
      <Panel>
        <Filters>
          <TextFilter name="action" label="Action, such as exportRun" />
          {(filter.action ?? filter.actorId) && <Link to="/audit">Show everything</Link>}
        </Filters>
        <Loaded live={log}>
          {({ auditLog }) => (
            <PagedTable
              page={auditLog}
              noun="change"
              empty="No changes have been logged that match."
              columns={[
                { name: 'When', cell: ({ at }) => <Time at={at} /> },
                {
                  name: 'Who',
                  cell: ({ actorId, actorName }) => (
                    <Link to={`?${new URLSearchParams({ actorId })}`}>{actorName}</Link>
                  ),
                },
                {
                  name: 'Action',
                  cell: ({ action }) => <Link to={`?${new URLSearchParams({ action })}`}>{action}</Link>,
                },
                { name: 'Subject', cell: ({ subject }) => subject && <code>{subject}</code> },
                { name: 'Outcome', cell: ({ outcome }) => <Status of={outcome} /> },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
