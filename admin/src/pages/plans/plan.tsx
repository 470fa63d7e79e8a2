import type { ReactNode } from 'react';
import { Outlet, useOutletContext } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Tabs, useId } from '../../components/filters';
import { Loaded, NotFound, Page } from '../../components/layout';
import { Status } from '../../components/status';
import { count } from '../../components/words';
import { graphql } from '../../generated';
import type { PlanQuery } from '../../generated/graphql';

const PlanDetails = graphql(`
  query Plan($id: ID!) {
    actionPlan(id: $id) {
      id
      name
      description
      status
      surveyName
      surveyRef
      exerciseRef
      periodStart
      periodEnd
      returnBy
      completesOnRecordSubmit
      selectors {
        name
        value
      }
      caseCounts {
        total
        open
        completed
        closed
      }
      actionCounts {
        ...Counts
      }
      rules {
        ...RuleRow
      }
    }
  }
`);

export const PlanChanged = graphql(`
  subscription PlanChanged($id: ID) {
    actionPlanChanged(id: $id) {
      resync
    }
  }
`);

const Pause = graphql(`
  mutation PausePlan($id: ID!) {
    actionPlanPause(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Resume = graphql(`
  mutation ResumePlan($id: ID!) {
    actionPlanResume(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Close = graphql(`
  mutation ClosePlan($id: ID!) {
    actionPlanClose(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);

export type Plan = NonNullable<PlanQuery['actionPlan']>;

/** The plan whose tab this is. */
export const usePlan = (): Plan => useOutletContext();

function PlanActions({ id, name, status, caseCounts }: Plan): ReactNode {
  if (status !== 'ACTIVE' && status !== 'PAUSED') return null;
  const paused = status === 'PAUSED';
  return (
    <>
      <Action
        label={paused ? 'Resume plan' : 'Pause plan'}
        needs="PLANS_WRITE"
        run={() =>
          paused
            ? mutate(Resume, { id }).then(() => 'Plan resumed.')
            : mutate(Pause, { id }).then(() => 'Plan paused. What was already handed over still goes.')
        }
      />
      <Action
        label="Close plan"
        needs="PLANS_WRITE"
        ask={{
          title: `Close “${name}”?`,
          button: `Close the plan and ${count(caseCounts.open, 'open case')}`,
          warning: true,
        }}
        run={() => mutate(Close, { id }).then(() => 'Plan closed.')}
      >
        <p>Its unsent letters and e-mails are withdrawn, and no rule fires again. This cannot be undone.</p>
      </Action>
    </>
  );
}

export function PlanFrame(): ReactNode {
  const id = useId();
  const live = useLive(PlanDetails, { id }, { on: [PlanChanged] });
  const path = `/plans/${id}`;
  return (
    <Loaded live={live}>
      {({ actionPlan: plan }) =>
        !plan ? (
          <NotFound noun="plan" />
        ) : (
          <Page
            title={plan.name}
            parent={{ to: '/plans', label: 'Plans' }}
            status={<Status of={plan.status} />}
            intro={plan.description !== plan.name && plan.description}
            actions={<PlanActions {...plan} />}
          >
            <Tabs
              label="Plan"
              of={{
                Summary: path,
                Cases: `${path}/cases`,
                Actions: `${path}/actions`,
                Upload: `${path}/upload`,
                Settings: `${path}/settings`,
              }}
            />
            <Outlet context={plan} />
          </Page>
        )
      }
    </Loaded>
  );
}
