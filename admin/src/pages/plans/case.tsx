import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Select } from '../../components/fields';
import { useId } from '../../components/filters';
import { Columns, Empty, Facts, Loaded, NotFound, Page, Panel } from '../../components/layout';
import { PersonalPanel } from '../../components/personal';
import { Status, type Tone } from '../../components/status';
import { Table } from '../../components/table';
import { Time } from '../../components/time';
import { Timeline, type Moment } from '../../components/timeline';
import { count, inWords } from '../../components/words';
import { graphql } from '../../generated';
import type { CaseQuery, TimelineKind } from '../../generated/graphql';
import { OverviewChanged } from '../overview/concerns';
import { ActionTypes } from './action-types';
import { actionColumns } from './actions';
import { caseName } from './cases';

const Case = graphql(`
  query Case($id: ID!) {
    case(id: $id) {
      ...CaseRow
      actionPlan {
        id
        name
      }
      actions {
        ...ActionRow
      }
      timeline {
        at
        kind
        summary
        actionId
        subjectId
      }
    }
  }
`);

const Details = graphql(`
  query CaseDetails($id: ID!) {
    case(id: $id) {
      purgedAt
      accessCode
      attributes
      contact {
        title
        forename
        surname
        ruName
        tradingStyle
        emailAddress
        phoneNumber
      }
      address {
        organisationName
        line1
        line2
        locality
        townName
        postcode
      }
    }
  }
`);

const CaseChanged = graphql(`
  subscription CaseChanged($id: ID) {
    caseChanged(id: $id) {
      resync
    }
  }
`);
const Complete = graphql(`
  mutation CompleteCase($id: ID!) {
    caseComplete(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Close = graphql(`
  mutation CloseCase($id: ID!) {
    caseClose(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const CancelActions = graphql(`
  mutation CancelCaseActions($id: ID!) {
    caseActionsCancel(caseId: $id) {
      actions {
        id
      }
      userErrors {
        ...Problem
      }
    }
  }
`);
const Contact = graphql(`
  mutation ContactCase($id: ID!, $key: String!, $actionType: String!) {
    actionCreate(caseId: $id, idempotencyKey: $key, input: { actionType: $actionType }) {
      userErrors {
        ...Problem
      }
    }
  }
`);

const KINDS: Record<TimelineKind, { tone: Tone; path?: string }> = {
  CASE: { tone: 'neutral' },
  ACTION: { tone: 'neutral', path: '/actions/' },
  LETTER: { tone: 'busy', path: '/letters/' },
  FILE: { tone: 'busy', path: '/files/' },
  EMAIL: { tone: 'busy', path: '/messages/' },
  RECEIPT: { tone: 'busy', path: '/messages/' },
  FILING: { tone: 'good', path: '/reports/' },
};

function momentOf({
  at,
  kind,
  summary,
  actionId,
  subjectId,
}: NonNullable<CaseQuery['case']>['timeline'][number]): Moment {
  const { tone, path } = KINDS[kind];
  const id = subjectId ?? actionId;
  return { at, tone, text: path && id ? <Link to={path + id}>{summary}</Link> : summary };
}

function TypeChoice(): ReactNode {
  return (
    <Loaded live={useLive(ActionTypes, {})}>
      {({ actionTypes }) => (
        <Select
          name="actionType"
          label="What to send"
          options={[
            ['', 'Choose an action type'],
            ...actionTypes.map(({ name, description }) => [name, `${name}: ${description}`] as const),
          ]}
        />
      )}
    </Loaded>
  );
}

function CaseActions({ id }: { id: string }): ReactNode {
  const effect = (
    <p>Its unsent letters and e-mails are withdrawn, and it is never chased again. This cannot be undone.</p>
  );
  return (
    <>
      <Action
        label="Contact"
        needs="CASES_WRITE"
        ask={{ title: 'Contact this case', button: 'Send to 1 case' }}
        run={({ text }, key) =>
          mutate(Contact, { id, key, actionType: text('actionType') }).then(() => 'Action created.')
        }
      >
        <TypeChoice />
      </Action>
      <Action
        label="Cancel actions"
        needs="CASES_WRITE"
        ask={{ title: 'Cancel this case’s actions?', button: 'Cancel what is unsent', warning: true }}
        run={async () => `Cancelled ${count((await mutate(CancelActions, { id })).actions?.length ?? 0, 'action')}.`}
      >
        <p>The case stays open, so later rules still reach it.</p>
      </Action>
      <Action
        label="Close"
        needs="CASES_WRITE"
        ask={{ title: 'Close this case without an answer?', button: 'Close 1 case', warning: true }}
        run={() => mutate(Close, { id }).then(() => 'Case closed.')}
      >
        {effect}
      </Action>
      <Action
        label="Mark as answered"
        look="primary"
        needs="CASES_WRITE"
        ask={{ title: 'Has this case answered?', button: 'Complete 1 case' }}
        run={() => mutate(Complete, { id }).then(() => 'Case completed.')}
      >
        {effect}
      </Action>
    </>
  );
}

const joined = (parts: (string | null | undefined)[], separator: string): string | false =>
  parts.filter(Boolean).join(separator) || false;

function PersonalDetails({ id }: { id: string }): ReactNode {
  return (
    <Loaded live={useLive(Details, { id }, { on: [CaseChanged] })}>
      {({ case: details }) => {
        if (!details || details.purgedAt) return <Empty>Its personal data has been deleted.</Empty>;
        const { contact, address, accessCode, attributes } = details;
        return (
          <Facts
            of={{
              Name: joined([contact?.title, contact?.forename, contact?.surname], ' '),
              Business: joined([contact?.ruName, contact?.tradingStyle], ', trading as '),
              'E-mail': contact?.emailAddress,
              Phone: contact?.phoneNumber ?? false,
              Address: joined(Object.values(address ?? {}), '\n') || null,
              'Access code': accessCode ?? false,
              Attributes: joined(
                Object.entries(attributes ?? {}).map(([name, value]) => `${name}: ${value}`),
                '\n',
              ),
            }}
          />
        );
      }}
    </Loaded>
  );
}

export function CasePage(): ReactNode {
  const id = useId();
  // Its timeline also moves with letters, files and e-mails, which do not change the case itself.
  const live = useLive(Case, { id }, { on: [CaseChanged, OverviewChanged] });
  return (
    <Loaded live={live}>
      {({ case: found }) =>
        !found ? (
          <NotFound noun="case" />
        ) : (
          <Page
            title={`Case ${caseName(found)}`}
            parent={{ to: `/plans/${found.actionPlan.id}/cases`, label: found.actionPlan.name }}
            status={<Status of={found.status} />}
            actions={found.status === 'OPEN' && <CaseActions id={id} />}
          >
            <Columns>
              <Panel title="Timeline">
                <Timeline of={found.timeline.map(momentOf)} />
              </Panel>
              <div>
                <Panel title="Details">
                  <Facts
                    of={{
                      Company: found.companyNumber !== null && (
                        <Link to={`/reports?search=${found.companyNumber}`}>{found.companyNumber}</Link>
                      ),
                      Arrived: <Time at={found.arrivedAt} />,
                      Ended: found.endReason !== null && (
                        <>
                          <Time at={found.endedAt} />: {inWords(found.endReason)}
                        </>
                      ),
                      Id: <code>{id}</code>,
                    }}
                  />
                </Panel>
                <PersonalPanel title="Contact">
                  <PersonalDetails id={id} />
                </PersonalPanel>
              </div>
            </Columns>
            <Panel title="Actions">
              <Table
                rows={found.actions}
                columns={actionColumns.filter(({ name }) => name !== 'Case')}
                empty="It has not been contacted."
              />
            </Panel>
          </Page>
        )
      }
    </Loaded>
  );
}
