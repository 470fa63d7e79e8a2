import { DateTime } from 'luxon';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { Chart } from '../../components/chart';
import { ChoiceFilter, useFilter } from '../../components/filters';
import { Columns, Empty, Figures, Loaded, Note, Panel } from '../../components/layout';
import { Progress, Status, toneOf } from '../../components/status';
import { Timeline } from '../../components/timeline';
import { number, percent } from '../../components/words';
import { graphql } from '../../generated';
import type { CountsFragment, ResponsesQuery, RuleRowFragment } from '../../generated/graphql';
import { PlanChanged, usePlan } from './plan';

graphql(`
  fragment Counts on ActionCounts {
    total
    waiting
    sent
    held
    failed
    cancelled
  }
`);

graphql(`
  fragment RuleRow on ActionRule {
    id
    name
    status
    triggerAt
    casesDone
    casesTotal
    actionType {
      name
      description
    }
    actionCounts {
      ...Counts
    }
  }
`);

const Responses = graphql(`
  query Responses($id: ID!, $interval: ResponseInterval!) {
    actionPlan(id: $id) {
      responses(interval: $interval) {
        at
        responseRate
      }
    }
  }
`);

const MAX_POINTS = 366;

function countsInWords(counts: CountsFragment): string {
  const parts = (['sent', 'waiting', 'held', 'failed', 'cancelled'] as const).filter((name) => counts[name] > 0);
  return parts.map((name) => `${number(counts[name])} ${name === 'sent' ? 'handed over' : name}`).join(', ');
}

function RuleEntry({ id, name, status, actionType, actionCounts, casesDone, casesTotal }: RuleRowFragment): ReactNode {
  return (
    <>
      <div className="named-status">
        <Link to={`/plans/rules/${id}`}>{name}</Link>
        <Status of={status} />
        {status === 'FIRING' && <Progress done={casesDone} total={casesTotal} label="Cases done" />}
      </div>
      <Note>{[actionType.description, countsInWords(actionCounts)].filter(Boolean).join(': ')}</Note>
    </>
  );
}

/** Quiet hours or days are left out of the answer, and are put back here so that time runs evenly. */
function evenPoints(
  responses: NonNullable<ResponsesQuery['actionPlan']>['responses'],
  unit: 'hour' | 'day',
): { label: string; value: number }[] {
  const last = DateTime.fromISO(responses.at(-1)?.at ?? '');
  const span = Math.round(last.diff(DateTime.fromISO(responses[0]?.at ?? ''), unit).as(unit));
  const length = Math.min(span + 2, MAX_POINTS);
  return Array.from({ length }, (_, index) => {
    const at = last.minus({ [unit]: length - 1 - index });
    const rate = responses.findLast((response) => Date.parse(response.at) <= at.toMillis())?.responseRate ?? 0;
    return { label: at.toFormat(unit === 'hour' ? 'd MMM HH:mm' : 'd MMM'), value: Math.round(rate * 1000) / 10 };
  });
}

function ResponseRate({ id }: { id: string }): ReactNode {
  const hourly = useFilter('interval') === 'BY_HOUR';
  const live = useLive(Responses, { id, interval: hourly ? 'HOUR' : 'DAY' }, { on: [PlanChanged], restMs: 2000 });
  return (
    <Panel title="Response rate" actions={<ChoiceFilter name="interval" of={['BY_HOUR']} all="By day" />}>
      <Loaded live={live}>
        {({ actionPlan }) =>
          actionPlan?.responses.length ? (
            <Chart
              type="line"
              unit="%"
              name="Response rate"
              points={evenPoints(actionPlan.responses, hourly ? 'hour' : 'day')}
            />
          ) : (
            <Empty>No case has answered yet.</Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function PlanSummary(): ReactNode {
  const { id, caseCounts, actionCounts, rules } = usePlan();
  return (
    <>
      <Panel>
        <Figures
          of={{
            Cases: number(caseCounts.total),
            'Still open': number(caseCounts.open),
            Answered: number(caseCounts.completed),
            'Response rate': percent(caseCounts.completed, caseCounts.total),
            'Actions handed over': number(actionCounts.sent),
            'Actions held or failed': number(actionCounts.held + actionCounts.failed),
          }}
        />
      </Panel>
      <Columns>
        <Panel
          title="Rules"
          actions={
            <Link className="govuk-button govuk-button--secondary" to="new-rule">
              New rule
            </Link>
          }
        >
          <Timeline
            empty="There are no rules yet, so nobody will be contacted."
            of={rules.map((rule) => ({ at: rule.triggerAt, tone: toneOf(rule.status), text: <RuleEntry {...rule} /> }))}
          />
        </Panel>
        <ResponseRate id={id} />
      </Columns>
    </>
  );
}
