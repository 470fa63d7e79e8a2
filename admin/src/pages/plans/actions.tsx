import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { ChoiceFilter, Filters, useFilter } from '../../components/filters';
import { Loaded, Note, Page, Panel } from '../../components/layout';
import { BulkBar, selectColumn, useSelection } from '../../components/selection';
import { Status } from '../../components/status';
import { PagedTable, type Column } from '../../components/table';
import { Time } from '../../components/time';
import { count } from '../../components/words';
import { graphql } from '../../generated';
import type {
  ActionProblem,
  ActionRowFragment,
  ActionState,
  RetryActionsMutationVariables,
} from '../../generated/graphql';
import { CaseLink, caseName } from './cases';
import { usePlan } from './plan';

graphql(`
  fragment ActionRow on Action {
    id
    state
    problem
    problemMessage
    createdAt
    actionType {
      name
    }
    actionRule {
      id
      name
    }
    case {
      id
      reference
    }
  }
`);

const Actions = graphql(`
  query Actions($planId: ID, $ruleId: ID, $state: ActionState, $problem: ActionProblem, $after: String) {
    actions(actionPlanId: $planId, actionRuleId: $ruleId, state: $state, problem: $problem, after: $after) {
      nodes {
        ...ActionRow
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
  }
`);

const ActionsChanged = graphql(`
  subscription ActionsChanged {
    actionChanged {
      resync
    }
  }
`);

const Retry = graphql(`
  mutation RetryActions($ids: [ID!], $planId: ID, $problem: ActionProblem) {
    actionsRetry(ids: $ids, actionPlanId: $planId, problem: $problem) {
      count
      userErrors {
        ...Problem
      }
    }
  }
`);

const PROBLEMS: ActionProblem[] = ['HELD', 'FAILED'];
const STATES: ActionState[] = ['SUBMITTED', 'PENDING', 'ACTIVE', 'COMPLETED', 'DECLINED', 'CANCELLED', 'ABORTED'];

export const actionColumns: Column<ActionRowFragment>[] = [
  { name: 'Action', cell: ({ id, actionType }) => <Link to={`/actions/${id}`}>{actionType.name}</Link> },
  { name: 'Case', cell: (action) => <CaseLink {...action.case} /> },
  { name: 'Rule', cell: ({ actionRule }) => actionRule?.name ?? 'By hand' },
  {
    name: 'Status',
    cell: ({ state, problem, problemMessage }) => (
      <>
        <Status of={problem ?? state} />
        <Note>{problemMessage}</Note>
      </>
    ),
  },
  { name: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export function RetryActions({
  which,
  size,
  onDone,
}: {
  which: RetryActionsMutationVariables;
  size: number;
  onDone?: () => void;
}): ReactNode {
  async function retry(): Promise<string> {
    const retried = await mutate(Retry, which);
    onDone?.();
    return `Put ${count(retried.count ?? 0, 'action')} back in the queue.`;
  }
  return (
    <Action
      label="Retry"
      needs="CASES_WRITE"
      ask={{ title: `Retry ${count(size, 'action')}?`, button: `Send ${count(size, 'action')}` }}
      run={retry}
    >
      <p>Any whose problem has not been put right will be held, or fail, again.</p>
    </Action>
  );
}

function ActionList({ planId }: { planId?: string }): ReactNode {
  const status = useFilter('status');
  const ruleId = useFilter('rule');
  const problem = PROBLEMS.find((name) => name === status);
  const selection = useSelection();
  const ticked = selection.ids.length > 0;
  const variables = {
    planId,
    ruleId,
    problem,
    state: STATES.find((name) => name === status),
    after: useFilter('after'),
  };
  const live = useLive(Actions, variables, { on: [ActionsChanged], hold: ticked });
  return (
    <Panel>
      <Filters>
        <ChoiceFilter name="status" of={[...PROBLEMS, ...STATES]} />
        {ruleId && (
          <span>
            Only those from one rule. <Link to={{ search: '' }}>Show the rest</Link>
          </span>
        )}
      </Filters>
      <Loaded live={live}>
        {({ actions }) => (
          <>
            {problem && (
              <BulkBar
                selection={selection}
                matching={actions.totalCount}
                noun="action"
                onlyTicked={Boolean(ruleId)}
                cap={Infinity}
              >
                {(size) => (
                  <RetryActions
                    which={{ planId, problem, ids: ticked ? selection.ids : null }}
                    size={size}
                    onDone={() => selection.set([])}
                  />
                )}
              </BulkBar>
            )}
            <PagedTable
              page={actions}
              noun="action"
              empty="No actions match."
              columns={[
                problem !== undefined &&
                  selectColumn(selection, (action: ActionRowFragment) => [action.id, caseName(action.case)]),
                ...actionColumns,
              ]}
            />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export const PlanActions = (): ReactNode => <ActionList planId={usePlan().id} />;

export const ActionsPage = (): ReactNode => (
  <Page title="Actions" intro="Each time a case is contacted, across all plans.">
    <ActionList />
  </Page>
);
