import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useMay } from '../../api/session';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { useId } from '../../components/filters';
import { Callout, Columns, Facts, Loaded, Note, NotFound, Page, Panel } from '../../components/layout';
import { Status, toneOf } from '../../components/status';
import { Age } from '../../components/time';
import { Attempts, Timeline, type Moment } from '../../components/timeline';
import { inWords, shortId } from '../../components/words';
import { graphql } from '../../generated';
import type { ActionQuery } from '../../generated/graphql';
import { OverviewChanged } from '../overview/concerns';
import { RetryActions } from './actions';
import { CaseLink, caseName } from './cases';

const ActionDetails = graphql(`
  query Action($id: ID!, $personal: Boolean!) {
    action(id: $id) {
      ...ActionRow
      priority
      dueAt
      distributedAt
      createdBy
      actionPlan {
        id
        name
      }
      history {
        at
        event
        state
        situation @include(if: $personal)
      }
      attempts {
        at
        error
      }
      printRequest {
        actionId
        status
      }
      messages {
        id
        status
      }
    }
  }
`);

const Rerun = graphql(`
  mutation RerunAction($id: ID!) {
    actionsRerun(ids: [$id]) {
      userErrors {
        ...Problem
      }
    }
  }
`);

function historyOf({ createdAt, distributedAt, history }: NonNullable<ActionQuery['action']>): Moment[] {
  const moments = history.map(({ at, event, state, situation }): Moment => ({
    at,
    tone: toneOf(state),
    text: (
      <>
        {inWords(event)}
        <Note>{situation}</Note>
      </>
    ),
  }));
  if (distributedAt) moments.unshift({ at: distributedAt, tone: 'good', text: 'Handed over to be sent' });
  return [{ at: createdAt, text: 'Created' }, ...moments.sort((a, b) => a.at.localeCompare(b.at))];
}

export function ActionPage(): ReactNode {
  const id = useId();
  const live = useLive(ActionDetails, { id, personal: useMay()('PERSONAL_DATA_READ') }, { on: [OverviewChanged] });
  const rerun = (
    <Action
      label="Run again"
      needs="CASES_WRITE"
      ask={{ title: 'Run this action again?', button: 'Send 1 action' }}
      run={() => mutate(Rerun, { id }).then(() => 'Action submitted again.')}
    >
      <p>It was cancelled before it went out. It will now be sent.</p>
    </Action>
  );
  return (
    <Loaded live={live}>
      {({ action }) =>
        !action ? (
          <NotFound noun="action" />
        ) : (
          <Page
            title={`${action.actionType.name} for ${caseName(action.case)}`}
            parent={{ to: '/actions', label: 'Actions' }}
            status={<Status of={action.problem ?? action.state} />}
            actions={
              action.problem ? <RetryActions which={{ ids: [id] }} size={1} /> : action.state === 'ABORTED' && rerun
            }
          >
            {action.problemMessage && (
              <Callout tone={action.problem === 'FAILED' ? 'bad' : 'warning'}>{action.problemMessage}</Callout>
            )}
            <Columns>
              <Panel title="Details">
                <Facts
                  of={{
                    Case: <CaseLink {...action.case} />,
                    Plan: <Link to={`/plans/${action.actionPlan.id}`}>{action.actionPlan.name}</Link>,
                    'Made by': action.actionRule ? (
                      <Link to={`/plans/rules/${action.actionRule.id}`}>{action.actionRule.name}</Link>
                    ) : (
                      action.createdBy
                    ),
                    Letter: action.printRequest !== null && (
                      <>
                        <Status of={action.printRequest.status} /> <Link to={`/letters/${id}`}>See the letter</Link>
                      </>
                    ),
                    'E-mails':
                      action.messages.length > 0 &&
                      action.messages.map((message) => (
                        <div key={message.id} className="named-status">
                          <Status of={message.status} />
                          <Link to={`/messages/${message.id}`}>E-mail {shortId(message.id)}</Link>
                        </div>
                      )),
                    'Next attempt': action.dueAt !== null && <Age at={action.dueAt} upcoming />,
                    Priority: action.priority,
                    Id: <code>{id}</code>,
                  }}
                />
              </Panel>
              <Panel title="History">
                <Timeline of={historyOf(action)} />
              </Panel>
            </Columns>
            {action.attempts.length > 0 && <Attempts of={action.attempts} />}
          </Page>
        )
      }
    </Loaded>
  );
}
