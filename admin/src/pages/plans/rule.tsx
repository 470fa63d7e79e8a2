import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { mutate, request } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action, type Ask } from '../../components/action';
import { useFilter, useId } from '../../components/filters';
import { Callout, Columns, Facts, Figures, Loaded, NotFound, Page, Panel } from '../../components/layout';
import { Progress, Status } from '../../components/status';
import { Time } from '../../components/time';
import { count, number } from '../../components/words';
import { graphql } from '../../generated';
import type { RuleQuery } from '../../generated/graphql';
import { CaseTable } from './cases';
import { describeFilter } from './filters';
import { RuleForm } from './rule-form';

const RuleDetails = graphql(`
  query Rule($id: ID!) {
    actionRule(id: $id) {
      ...RuleRow
      description
      priority
      firedAt
      openUntil
      error
      filters {
        field
        operator
        type
        values
      }
      actionPlan {
        id
        name
      }
    }
  }
`);

const Recipients = graphql(`
  query RuleRecipients($id: ID!, $after: String) {
    actionRuleRecipients(id: $id, first: 10, after: $after) {
      nodes {
        ...CaseRow
      }
      pageInfo {
        ...Paging
      }
    }
  }
`);

const RecipientCount = graphql(`
  query RuleRecipientCount($id: ID!) {
    actionRuleRecipients(id: $id, first: 1) {
      totalCount
    }
  }
`);

const RuleChanged = graphql(`
  subscription RuleChanged($id: ID) {
    actionRuleChanged(id: $id) {
      resync
    }
  }
`);
const Fire = graphql(`
  mutation FireRule($id: ID!) {
    actionRuleFire(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Skip = graphql(`
  mutation SkipRule($id: ID!) {
    actionRuleSkip(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Delete = graphql(`
  mutation DeleteRule($id: ID!) {
    actionRuleDelete(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);

type Rule = NonNullable<RuleQuery['actionRule']>;

function RuleActions(rule: Rule): ReactNode {
  const navigate = useNavigate();
  const { id, name, status, actionPlan, actionType, actionCounts } = rule;

  /** Counting reads every open case, so it waits until it is needed. */
  async function askToFire(): Promise<Ask> {
    const { totalCount } = (await request(RecipientCount, { id })).actionRuleRecipients;
    return { title: `Fire “${name}” now?`, button: `Contact ${count(totalCount, 'case')}`, warning: true };
  }

  return (
    <>
      <Link className="govuk-button govuk-button--secondary" to="edit">
        Edit
      </Link>
      {actionCounts.total === 0 && (
        <Action
          label="Delete"
          needs="PLANS_WRITE"
          ask={{ title: `Delete “${name}”?`, button: 'Delete 1 rule', warning: true }}
          run={() =>
            mutate(Delete, { id })
              .then(() => navigate(`/plans/${actionPlan.id}`))
              .then(() => 'Rule deleted.')
          }
        >
          <p>It has contacted nobody. This cannot be undone.</p>
        </Action>
      )}
      {['SCHEDULED', 'MISSED', 'FAILED'].includes(status) && (
        <Action
          label="Skip"
          needs="PLANS_WRITE"
          run={() => mutate(Skip, { id }).then(() => 'Rule skipped. It can still be fired by hand.')}
        />
      )}
      {status !== 'FIRING' && (
        <Action
          label="Fire now"
          look={status === 'FIRED' ? 'secondary' : 'primary'}
          needs="PLANS_WRITE"
          ask={askToFire}
          run={() => mutate(Fire, { id }).then(() => 'Rule fired.')}
        >
          <p>Each gets: {actionType.description}. No case gets a rule twice.</p>
        </Action>
      )}
    </>
  );
}

function RecipientsPanel({ id }: { id: string }): ReactNode {
  const live = useLive(Recipients, { id, after: useFilter('after') }, { on: [RuleChanged], restMs: 1000 });
  return (
    <Panel title="Who would get it now">
      <Loaded live={live}>
        {({ actionRuleRecipients }) => (
          <CaseTable brief page={actionRuleRecipients} empty="No open case meets its filters." />
        )}
      </Loaded>
    </Panel>
  );
}

function RuleView({ rule }: { rule: Rule }): ReactNode {
  const { id, status, actionPlan: plan, actionCounts: counts } = rule;
  return (
    <Page
      title={rule.name}
      parent={{ to: `/plans/${plan.id}`, label: plan.name }}
      status={<Status of={status} />}
      intro={rule.description !== rule.name && rule.description}
      actions={<RuleActions {...rule} />}
    >
      {status === 'MISSED' && (
        <Callout>
          <strong>Its time passed over a day before it could fire.</strong> Fire it if it is still wanted, or skip it.
        </Callout>
      )}
      {rule.error && (
        <Callout tone="bad">
          <strong>It could not fire.</strong> {rule.error}
        </Callout>
      )}
      <Panel title="Actions" actions={<Link to={`/plans/${plan.id}/actions?rule=${id}`}>See its actions</Link>}>
        <Figures
          of={{
            Waiting: number(counts.waiting),
            'Handed over': number(counts.sent),
            Held: number(counts.held),
            Failed: number(counts.failed),
            Cancelled: number(counts.cancelled),
          }}
        />
      </Panel>
      <Columns>
        <Panel title="Details">
          <Facts
            of={{
              Sends: `${rule.actionType.description} (${rule.actionType.name})`,
              To:
                rule.filters.length > 0
                  ? `Open cases where\n${rule.filters.map(describeFilter).join(', and\n')}`
                  : 'Every open case',
              Due: <Time at={rule.triggerAt} />,
              Fired: <Time at={rule.firedAt} />,
              Progress: status === 'FIRING' && (
                <Progress done={rule.casesDone} total={rule.casesTotal} label="Cases done" />
              ),
              'Reaches new cases until': rule.openUntil !== null && <Time at={rule.openUntil} />,
              Priority: rule.priority,
            }}
          />
        </Panel>
        {status !== 'FIRING' && status !== 'FIRED' && <RecipientsPanel id={id} />}
      </Columns>
    </Page>
  );
}

export function RulePage({ editing }: { editing?: boolean }): ReactNode {
  const live = useLive(RuleDetails, { id: useId() }, { on: [RuleChanged] });
  return (
    <Loaded live={live}>
      {({ actionRule: rule }) => {
        if (!rule) return <NotFound noun="rule" />;
        if (!editing) return <RuleView rule={rule} />;
        return (
          <Page title={rule.name} parent={{ to: `/plans/rules/${rule.id}`, label: 'Back' }}>
            <RuleForm planId={rule.actionPlan.id} rule={rule} />
          </Page>
        );
      }}
    </Loaded>
  );
}
