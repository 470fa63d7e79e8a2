import type { ReactNode } from 'react';
import { mutate } from '../../api/request';
import { Action } from '../../components/action';
import { count } from '../../components/words';
import { graphql } from '../../generated';
import type { CancelLettersMutationVariables } from '../../generated/graphql';

const Release = graphql(`
  mutation ReleaseLetters(
    $actionIds: [ID!]
    $status: PrintRequestStatus
    $holdReason: String
    $upTo: ID
    $limit: Int!
  ) {
    printRequestsRelease(actionIds: $actionIds, status: $status, holdReason: $holdReason, upTo: $upTo, limit: $limit) {
      count
      userErrors {
        ...Problem
      }
    }
  }
`);

const Cancel = graphql(`
  mutation CancelLetters($actionIds: [ID!], $status: PrintRequestStatus, $holdReason: String, $upTo: ID, $limit: Int!) {
    printRequestsCancel(actionIds: $actionIds, status: $status, holdReason: $holdReason, upTo: $upTo, limit: $limit) {
      count
      userErrors {
        ...Problem
      }
    }
  }
`);

export function LetterActions({
  which,
  onDone,
}: {
  which: CancelLettersMutationVariables;
  onDone?: () => void;
}): ReactNode {
  const letters = count(which.limit, 'letter');
  function tell(verb: string, changed: number | null): string {
    onDone?.();
    return `${verb} ${count(changed ?? 0, 'letter')}.`;
  }
  return (
    <>
      {which.status === 'HELD' && (
        <Action
          label="Release"
          needs="PRINTING_OPERATE"
          ask={{ title: `Release ${letters}?`, button: `Release ${letters}` }}
          run={async () => tell('Released', (await mutate(Release, which)).count)}
        >
          <p>The next export takes released letters, and holds again any that still cannot print.</p>
        </Action>
      )}
      <Action
        label={which.limit === 1 ? 'Cancel letter' : 'Cancel letters'}
        needs="PRINTING_OPERATE"
        ask={{ title: `Cancel ${letters}?`, button: `Cancel ${letters}`, warning: true }}
        run={async () => tell('Cancelled', (await mutate(Cancel, which)).count)}
      >
        <p>A cancelled letter is never printed. This cannot be undone.</p>
      </Action>
    </>
  );
}
