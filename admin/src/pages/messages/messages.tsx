import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { ChoiceFilter, Filters, useFilter } from '../../components/filters';
import { Loaded, Note, Page, Panel } from '../../components/layout';
import { BulkBar, selectColumn, useSelection } from '../../components/selection';
import { Status } from '../../components/status';
import { PagedTable } from '../../components/table';
import { Time } from '../../components/time';
import { count, inWords, shortId } from '../../components/words';
import { graphql } from '../../generated';
import type {
  MessageKind,
  MessageRowFragment,
  MessageStatus,
  RetryMessagesMutationVariables,
} from '../../generated/graphql';
import { PauseSending, SendingSummary } from './sending';

graphql(`
  fragment MessageRow on Message {
    id
    kind
    status
    reason
    cancelReason
    sourceType
    sourceId
    createdAt
  }
`);

const Messages = graphql(`
  query Messages($after: String, $status: MessageStatus, $kind: MessageKind) {
    messages(after: $after, status: $status, kind: $kind) {
      nodes {
        ...MessageRow
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
  }
`);

export const MessagesChanged = graphql(`
  subscription MessagesChanged {
    messageChanged {
      resync
    }
  }
`);

const Retry = graphql(`
  mutation RetryMessages($ids: [ID!], $status: MessageStatus, $kind: MessageKind, $upTo: ID) {
    messagesRetry(ids: $ids, status: $status, kind: $kind, upTo: $upTo) {
      count
      userErrors {
        ...Problem
      }
    }
  }
`);
const Cancel = graphql(`
  mutation CancelMessages($ids: [ID!], $status: MessageStatus, $kind: MessageKind, $upTo: ID) {
    messagesCancel(ids: $ids, status: $status, kind: $kind, upTo: $upTo) {
      count
      userErrors {
        ...Problem
      }
    }
  }
`);

export const UNSENT: MessageStatus[] = ['PENDING', 'HELD', 'FAILED'];
const STATUSES: MessageStatus[] = [...UNSENT, 'SENT', 'DELIVERED', 'CANCELLED'];
const KINDS: MessageKind[] = ['CONFIRMATION', 'BULK'];

export function Source({ sourceType, sourceId }: MessageRowFragment): ReactNode {
  if (sourceType === 'REPORT') return <Link to={`/reports/${sourceId}`}>Report {sourceId.padStart(5, '0')}</Link>;
  return <Link to={`/actions/${sourceId}`}>Action {shortId(sourceId)}</Link>;
}

function BulkActions({
  which,
  size,
  onDone,
}: {
  which: RetryMessagesMutationVariables;
  size: number;
  onDone: () => void;
}): ReactNode {
  const emails = count(size, 'e-mail');
  const stop = which.status === 'FAILED' ? 'Dismiss' : 'Cancel';
  function tell(changed: number | null): string {
    onDone();
    return `Changed ${count(changed ?? 0, 'e-mail')}.`;
  }
  return (
    <>
      <Action
        label="Retry"
        needs="MESSAGES_OPERATE"
        ask={{ title: `Retry ${emails}?`, button: `Send ${emails}` }}
        run={async () => tell((await mutate(Retry, which)).count)}
      >
        <p>Any that need a correction, or may have been sent already, are passed over: open each of those to decide.</p>
      </Action>
      <Action
        label={stop}
        needs="MESSAGES_OPERATE"
        ask={{ title: `${stop} ${emails}?`, button: `${stop} ${emails}`, warning: true }}
        run={async () => tell((await mutate(Cancel, which)).count)}
      >
        <p>They will never be sent. This cannot be undone.</p>
      </Action>
    </>
  );
}

export function MessagesPage(): ReactNode {
  const filter = { status: useFilter<MessageStatus>('status'), kind: useFilter<MessageKind>('kind') };
  const selection = useSelection();
  const ticked = selection.ids.length > 0;
  const changeable = UNSENT.some((status) => status === filter.status);
  const live = useLive(Messages, { ...filter, after: useFilter('after') }, { on: [MessagesChanged], hold: ticked });
  return (
    <Page title="E-mails" intro="Confirmations of reports, and reminders sent by plans." actions={<PauseSending />}>
      <SendingSummary />
      <Panel>
        <Filters>
          <ChoiceFilter name="status" of={STATUSES} />
          <ChoiceFilter name="kind" of={KINDS} all="Both kinds" />
        </Filters>
        <Loaded live={live}>
          {({ messages }) => (
            <>
              {changeable && (
                <BulkBar selection={selection} matching={messages.totalCount} noun="e-mail">
                  {(size) => (
                    <BulkActions
                      which={{ ...filter, ids: ticked ? selection.ids : null, upTo: messages.nodes[0]?.id }}
                      size={size}
                      onDone={() => selection.set([])}
                    />
                  )}
                </BulkBar>
              )}
              <PagedTable
                page={messages}
                noun="e-mail"
                empty="No e-mails match."
                columns={[
                  changeable && selectColumn(selection, ({ id }: MessageRowFragment) => [id, shortId(id)]),
                  {
                    name: 'E-mail',
                    cell: ({ id, kind }) => (
                      <Link to={`/messages/${id}`} className="unbroken">
                        {inWords(kind)} {shortId(id)}
                      </Link>
                    ),
                  },
                  { name: 'For', cell: (message) => <Source {...message} /> },
                  { name: 'Status', cell: ({ status }) => <Status of={status} /> },
                  {
                    name: 'Reason',
                    cell: ({ reason, cancelReason }) =>
                      reason && (
                        <>
                          {reason}
                          <Note>{cancelReason !== reason && cancelReason}</Note>
                        </>
                      ),
                  },
                  { name: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
                ]}
              />
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
