import type { ReactNode } from 'react';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Input } from '../../components/fields';
import { Callout, Figures, Loaded, Note, Panel } from '../../components/layout';
import { Age } from '../../components/time';
import { number } from '../../components/words';
import { graphql } from '../../generated';
import type { MessageStatus } from '../../generated/graphql';
import { OverviewChanged } from '../overview/concerns';

const Sending = graphql(`
  query Sending {
    messageSending {
      configured
      usedToday
      dailyLimit
      counts {
        status
        count
      }
      pauses {
        id
        templateId
        reason
        since
        probeAt
      }
    }
  }
`);

const Pause = graphql(`
  mutation PauseSending($templateId: ID) {
    messageSendingPause(templateId: $templateId) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Resume = graphql(`
  mutation ResumeSending($pauseId: ID) {
    messageSendingResume(pauseId: $pauseId) {
      userErrors {
        ...Problem
      }
    }
  }
`);

export function PauseSending(): ReactNode {
  return (
    <Action
      label="Pause sending"
      needs="MESSAGES_OPERATE"
      ask={{ title: 'Pause sending?', button: 'Pause sending' }}
      run={({ optional }) => mutate(Pause, { templateId: optional('templateId') }).then(() => 'Sending paused.')}
    >
      <p>E-mails wait until sending is resumed. None is lost.</p>
      <Input name="templateId" label="Notify template id (optional)" hint="Leave it empty to pause all e-mail." />
    </Action>
  );
}

export function SendingSummary(): ReactNode {
  const live = useLive(Sending, {}, { on: [OverviewChanged], restMs: 1000 });
  return (
    <Loaded live={live}>
      {({ messageSending: { configured, usedToday, dailyLimit, counts, pauses } }) => {
        const total = (wanted: MessageStatus): string =>
          number(counts.filter(({ status }) => status === wanted).reduce((sum, { count }) => sum + count, 0));
        return (
          <>
            {!configured && (
              <Callout>Notify has no settings, so e-mails wait. Set GOVNOTIFY_API_KEY to send them.</Callout>
            )}
            {pauses.map(({ id, templateId, reason, since, probeAt }) => (
              <Callout key={id}>
                <div className="named-status named-status--apart">
                  <span>
                    <strong>
                      {templateId ? `Template ${templateId}` : 'All e-mail'} was paused <Age at={since} />.
                    </strong>{' '}
                    {reason}
                    {probeAt && (
                      <>
                        {' '}
                        One will be tried <Age at={probeAt} upcoming />.
                      </>
                    )}
                  </span>
                  <Action
                    label="Resume"
                    needs="MESSAGES_OPERATE"
                    run={() => mutate(Resume, { pauseId: id }).then(() => 'Sending resumed.')}
                  />
                </div>
              </Callout>
            ))}
            <Panel>
              <Figures
                of={{
                  Pending: total('PENDING'),
                  Held: total('HELD'),
                  'With Notify': total('SENT'),
                  Delivered: total('DELIVERED'),
                  Failed: total('FAILED'),
                  'Sent today': (
                    <>
                      {number(usedToday)}
                      <Note>of {number(dailyLimit)} allowed</Note>
                    </>
                  ),
                }}
              />
            </Panel>
          </>
        );
      }}
    </Loaded>
  );
}
