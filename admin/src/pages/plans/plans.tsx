import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { ChoiceFilter, Filters, useFilter } from '../../components/filters';
import { Loaded, Note, Page, Panel } from '../../components/layout';
import { Progress, Status } from '../../components/status';
import { PagedTable, Table } from '../../components/table';
import { Age, Time } from '../../components/time';
import { percent } from '../../components/words';
import { graphql } from '../../generated';
import type { ActionPlanStatus } from '../../generated/graphql';

const Plans = graphql(`
  query Plans($after: String, $status: ActionPlanStatus) {
    actionPlans(after: $after, status: $status) {
      nodes {
        id
        name
        description
        status
        lastRunAt
        caseCounts {
          completed
          total
        }
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
    actionRules(status: [MISSED, FAILED]) {
      id
      name
      status
      triggerAt
      actionPlan {
        name
      }
    }
  }
`);

export const PlansChanged = graphql(`
  subscription PlansChanged {
    actionPlanChanged {
      resync
    }
  }
`);

const STATUSES: ActionPlanStatus[] = ['ACTIVE', 'PAUSED', 'CLOSED'];

export function PlansPage(): ReactNode {
  const live = useLive(
    Plans,
    { after: useFilter('after'), status: useFilter<ActionPlanStatus>('status') },
    { on: [PlansChanged] },
  );
  return (
    <Page
      title="Plans"
      intro="A plan chases its cases by letter and e-mail until they answer."
      actions={
        <Link className="govuk-button" to="/plans/new">
          New plan
        </Link>
      }
    >
      <Loaded live={live}>
        {({ actionPlans, actionRules }) => (
          <>
            {actionRules.length > 0 && (
              <Panel title="Rules to fire or skip">
                <Table
                  rows={actionRules}
                  empty="None."
                  columns={[
                    { name: 'Rule', cell: ({ id, name }) => <Link to={`/plans/rules/${id}`}>{name}</Link> },
                    { name: 'Plan', cell: ({ actionPlan }) => actionPlan.name },
                    { name: 'Was due', cell: ({ triggerAt }) => <Time at={triggerAt} /> },
                    { name: 'Status', cell: ({ status }) => <Status of={status} /> },
                  ]}
                />
              </Panel>
            )}
            <Panel>
              <Filters>
                <ChoiceFilter name="status" of={STATUSES} />
              </Filters>
              <PagedTable
                page={actionPlans}
                noun="plan"
                empty="No plans match."
                columns={[
                  {
                    name: 'Plan',
                    cell: ({ id, name, description }) => (
                      <>
                        <Link to={`/plans/${id}`}>{name}</Link>
                        <Note>{description !== name && description}</Note>
                      </>
                    ),
                  },
                  { name: 'Status', cell: ({ status }) => <Status of={status} /> },
                  { name: 'Last run', cell: ({ lastRunAt }) => <Age at={lastRunAt} /> },
                  {
                    name: 'Answered',
                    cell: ({ caseCounts }) => (
                      <Progress done={caseCounts.completed} total={caseCounts.total} label="Cases answered" />
                    ),
                  },
                  {
                    name: 'Rate',
                    kind: 'number',
                    cell: ({ caseCounts }) => percent(caseCounts.completed, caseCounts.total),
                  },
                ]}
              />
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}
