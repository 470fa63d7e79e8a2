import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate, request } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action, type Ask } from '../../components/action';
import { Chart } from '../../components/chart';
import { Columns, Empty, Facts, Figures, Loaded, Page, Panel } from '../../components/layout';
import { formatDay, formatTime, Time } from '../../components/time';
import { count, number } from '../../components/words';
import { graphql } from '../../generated';
import type { RetentionPreviewQuery } from '../../generated/graphql';
import { tablePath } from './records';
import { RunsChanged, RunsPanel } from './runs';

const Rules = graphql(`
  query RetentionRules {
    retentionRules {
      description
    }
    bankHolidays {
      division
      lastYear
      refreshedAt
      dates
    }
  }
`);
const Preview = graphql(`
  query RetentionPreview {
    retentionPreview(days: 30) {
      table
      dueNow
      upcoming {
        date
        count
      }
    }
  }
`);
const Start = graphql(`
  mutation StartRetention {
    retentionRunStart {
      userErrors {
        ...Problem
      }
    }
  }
`);

/** Counts afresh, since the page's own preview may be hours old. */
async function askToDelete(): Promise<Ask> {
  const due = (await request(Preview)).retentionPreview.reduce((sum, { dueNow }) => sum + dueNow, 0);
  return { title: 'Delete what has expired?', button: `Delete ${count(due, 'record')}`, warning: true };
}

function Expiry({ table, dueNow, upcoming }: RetentionPreviewQuery['retentionPreview'][number]): ReactNode {
  const points = upcoming.map(({ date, count }) => ({ label: formatTime(date, 'd MMM'), value: count }));
  return (
    <Panel title={`What expires in ${table}`} actions={<Link to={tablePath(table)}>See the records</Link>}>
      <Figures
        of={{
          'Due now': number(dueNow),
          'In the next 30 days': number(points.reduce((sum, { value }) => sum + value, 0)),
        }}
      />
      <Chart type="bar" name={`Records in ${table} to be deleted, by day`} points={points} />
    </Panel>
  );
}

export function RetentionPage(): ReactNode {
  const rules = useLive(Rules, {});
  const preview = useLive(Preview, {}, { on: [RunsChanged], restMs: 2000 });
  return (
    <Page
      title="Retention"
      intro="Saved records are deleted once their time is up."
      actions={
        <Action
          label="Run retention now"
          look="primary"
          needs="RETENTION_RUN"
          ask={askToDelete}
          run={() => mutate(Start).then(() => 'Retention run started.')}
        >
          <p>Expired records are deleted for good. This cannot be undone.</p>
        </Action>
      }
    >
      <Loaded live={rules}>
        {({ retentionRules, bankHolidays: holidays }) => (
          <Columns>
            <Panel title="Rules">
              {retentionRules.length === 0 ? (
                <Empty>There are no retention rules, so no record is deleted.</Empty>
              ) : (
                <div className="prose">
                  {retentionRules.map(({ description }, index) => (
                    <p key={index}>{description}</p>
                  ))}
                </div>
              )}
            </Panel>
            <Panel title="Bank holidays">
              <Facts
                of={{
                  Division: holidays.division,
                  'Last one known': formatDay(holidays.dates.at(-1) ?? ''),
                  Refreshed: holidays.refreshedAt ? (
                    <Time at={holidays.refreshedAt} />
                  ) : (
                    'Never: the dates that came with Docket are in use'
                  ),
                  Limit: `Deletion by business days is held after ${holidays.lastYear}, unless later dates are fetched.`,
                }}
              />
            </Panel>
          </Columns>
        )}
      </Loaded>
      <Loaded live={preview}>
        {({ retentionPreview }) => (
          <Columns>
            {retentionPreview.map((table) => (
              <Expiry key={table.table} {...table} />
            ))}
          </Columns>
        )}
      </Loaded>
      <RunsPanel />
    </Page>
  );
}
