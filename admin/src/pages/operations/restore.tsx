import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Empty, Loaded, Page, Panel } from '../../components/layout';
import { Time } from '../../components/time';
import { graphql } from '../../generated';
import { OverviewChanged } from '../overview/concerns';

const RestoreHold = graphql(`
  query RestoreHold {
    restoreHold {
      lastActiveAt
    }
  }
`);
const Release = graphql(`
  mutation ReleaseRestoreHold {
    restoreHoldRelease {
      userErrors {
        ...Problem
      }
    }
  }
`);

export function RestorePage(): ReactNode {
  const live = useLive(RestoreHold, {}, { on: [OverviewChanged] });
  return (
    <Page title="After a restore" parent={{ to: '/', label: 'Overview' }}>
      <Panel>
        <Loaded live={live}>
          {({ restoreHold: hold }) =>
            !hold ? (
              <Empty>Nothing is on hold. Sending and deletion stop here only after a restore from a backup.</Empty>
            ) : (
              <div className="prose">
                <p>
                  <strong>This database was restored from a backup, so sending and deletion are on hold.</strong>
                </p>
                <p>
                  It knows nothing of what happened after{' '}
                  {hold.lastActiveAt ? <Time at={hold.lastActiveAt} /> : 'the backup'}. Whatever went out since then
                  would go out again. Before you release the hold:
                </p>
                <ul>
                  <li>
                    ask the printer which <Link to="/files?status=QUEUED">queued files</Link> and{' '}
                    <Link to="/letters?status=WAITING">waiting letters</Link> they already have
                  </li>
                  <li>
                    compare the <Link to="/messages?status=PENDING">pending e-mails</Link> with Notify’s dashboard
                  </li>
                  <li>
                    repeat any <Link to="/personal-data">erasure</Link> made since the backup
                  </li>
                </ul>
                <Action
                  label="Release the hold"
                  look="primary"
                  needs="RESTORE_RELEASE"
                  ask={{ title: 'Release the hold?', button: 'Start sending and deleting', warning: true }}
                  run={() => mutate(Release).then(() => 'The hold is released.')}
                >
                  <p>Everything that is waiting will be sent, and everything that has expired will be deleted.</p>
                </Action>
              </div>
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}
