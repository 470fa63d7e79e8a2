import type { ReactNode } from 'react';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Input } from '../../components/fields';
import { useId } from '../../components/filters';
import type { Values } from '../../components/form';
import { Callout, Code, Columns, Empty, Facts, Loaded, NotFound, Page, Panel } from '../../components/layout';
import { PersonalPanel } from '../../components/personal';
import { Status } from '../../components/status';
import { Age, Time } from '../../components/time';
import { Attempts } from '../../components/timeline';
import { inWords, shortId } from '../../components/words';
import { graphql } from '../../generated';
import type { MessageQuery } from '../../generated/graphql';
import { Source, UNSENT } from './messages';

const Message = graphql(`
  query Message($id: ID!) {
    message(id: $id) {
      ...MessageRow
      templateId
      notifyId
      nextAttemptAt
      doubtSince
      sentAt
      finishedAt
      attempts {
        at
        error
      }
    }
  }
`);

const Content = graphql(`
  query MessageContent($id: ID!) {
    message(id: $id) {
      content {
        recipient
        personalisation
        subject
        body
      }
    }
  }
`);
const MessageChanged = graphql(`
  subscription MessageChanged($id: ID) {
    messageChanged(id: $id) {
      resync
    }
  }
`);

const Retry = graphql(`
  mutation RetryMessage($id: ID!, $input: MessageCorrectionInput, $sendAgain: Boolean) {
    messageRetry(id: $id, input: $input, sendAgain: $sendAgain) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Cancel = graphql(`
  mutation CancelMessage($id: ID!) {
    messageCancel(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);

function MessageActions({ id, status, doubtSince }: NonNullable<MessageQuery['message']>): ReactNode {
  const sendAgain = status === 'HELD' && doubtSince !== null;
  const stop = status === 'FAILED' ? 'Dismiss' : 'Cancel';

  async function retry({ optional, raw }: Values): Promise<string> {
    const placeholder = optional('personalisation');
    const personalisation = placeholder && { [placeholder]: raw('value') };
    const input = { recipient: optional('recipient'), templateId: optional('templateId'), personalisation };
    await mutate(Retry, { id, sendAgain, input: Object.values(input).some(Boolean) ? input : null });
    return 'E-mail queued to be sent.';
  }

  return (
    <>
      <Action
        label={stop}
        needs="MESSAGES_OPERATE"
        ask={{ title: `${stop} this e-mail?`, button: `${stop} 1 e-mail`, warning: true }}
        run={() => mutate(Cancel, { id }).then(() => 'This e-mail will not be tried again.')}
      >
        <p>It will never be sent. This cannot be undone.</p>
      </Action>
      <Action
        label="Retry"
        look="primary"
        needs="MESSAGES_OPERATE"
        ask={{
          title: 'Retry this e-mail?',
          button: sendAgain ? 'Send 1 e-mail again' : 'Send 1 e-mail',
          warning: sendAgain,
        }}
        run={retry}
      >
        {sendAgain && (
          <p>
            <strong>Notify may have sent it already, so it could arrive twice.</strong>
          </p>
        )}
        <p>Fill in only what should change.</p>
        <Input name="recipient" label="New recipient" type="email" />
        <Input name="templateId" label="New Notify template id" />
        <Input name="personalisation" label="Placeholder to add or replace" />
        <Input name="value" label="Its value" />
      </Action>
    </>
  );
}

function Contents({ id }: { id: string }): ReactNode {
  const live = useLive(Content, { id }, { on: [MessageChanged] });
  return (
    <Loaded live={live}>
      {({ message }) => {
        if (!message?.content) return <Empty>Its recipient and content have been deleted.</Empty>;
        const { recipient, subject, body, personalisation } = message.content;
        const placeholders = Object.entries(personalisation as Record<string, string>).map(([name, value]) => [
          `((${name}))`,
          value,
        ]);
        return (
          <>
            <Facts of={{ To: recipient, Subject: subject, ...Object.fromEntries(placeholders) }} />
            {body && <Code>{body}</Code>}
          </>
        );
      }}
    </Loaded>
  );
}

export function MessagePage(): ReactNode {
  const id = useId();
  const live = useLive(Message, { id }, { on: [MessageChanged] });
  return (
    <Loaded live={live}>
      {({ message }) =>
        !message ? (
          <NotFound noun="e-mail" />
        ) : (
          <Page
            title={`${inWords(message.kind)} e-mail ${shortId(id)}`}
            parent={{ to: '/messages', label: 'E-mails' }}
            status={<Status of={message.status} />}
            actions={UNSENT.includes(message.status) && !message.cancelReason && <MessageActions {...message} />}
          >
            {message.reason && (
              <Callout tone={message.status === 'FAILED' ? 'bad' : 'warning'}>{message.reason}</Callout>
            )}
            <Columns>
              <Panel title="Details">
                <Facts
                  of={{
                    For: <Source {...message} />,
                    Created: <Time at={message.createdAt} />,
                    'Next attempt': message.nextAttemptAt !== null && <Age at={message.nextAttemptAt} upcoming />,
                    'In doubt since': message.doubtSince !== null && <Time at={message.doubtSince} />,
                    'Taken by Notify': <Time at={message.sentAt} />,
                    Finished: <Time at={message.finishedAt} />,
                    Stopped: message.cancelReason ?? false,
                    Template: message.templateId && <code>{message.templateId}</code>,
                    'Notify’s id': message.notifyId && <code>{message.notifyId}</code>,
                    Id: <code>{message.id}</code>,
                  }}
                />
              </Panel>
              <Attempts of={message.attempts} />
            </Columns>
            <PersonalPanel title="Contents">
              <Contents id={id} />
            </PersonalPanel>
          </Page>
        )
      }
    </Loaded>
  );
}
