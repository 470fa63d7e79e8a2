import type { ReactNode } from 'react';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Buttons, Loaded, Note, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { Table } from '../../components/table';
import { Age } from '../../components/time';
import { count } from '../../components/words';
import { graphql } from '../../generated';
import type { SchedulesQuery } from '../../generated/graphql';
import { OverviewChanged } from '../overview/concerns';

const Schedules = graphql(`
  query Schedules {
    schedules {
      name
      description
      timing
      paused
      irreversible
      lastStartedAt
      lastError
      nextRunAt
    }
  }
`);

const PauseSchedule = graphql(`
  mutation PauseSchedule($name: String!) {
    schedulePause(name: $name) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const ResumeSchedule = graphql(`
  mutation ResumeSchedule($name: String!) {
    scheduleResume(name: $name) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const RunSchedule = graphql(`
  mutation RunSchedule($name: String!) {
    scheduleRun(name: $name) {
      userErrors {
        ...Problem
      }
    }
  }
`);

type Schedule = SchedulesQuery['schedules'][number];

const OVERDUE_MS = 120_000;

function statusOf({ paused, lastError, nextRunAt }: Schedule): string {
  if (paused) return 'PAUSED';
  if (Date.now() - Date.parse(nextRunAt) > OVERDUE_MS) return 'OVERDUE';
  return lastError ? 'FAILING' : 'ACTIVE';
}

/** The commonest cron expressions are put into words; any other is shown as it is. */
function timingInWords(timing: string): string {
  if (timing === '* * * * *') return 'every minute';
  const [, step] = /^\*\/(\d+) \* \* \* \*$/.exec(timing) ?? [];
  if (step && 60 % Number(step) === 0) return `every ${count(Number(step), 'minute')}`;
  const [, minute, hour, day] = /^(\d+) (\d+|\*) (\d+|\*) \* \*$/.exec(timing) ?? [];
  if (!minute || !hour) return timing;
  const past = `:${minute.padStart(2, '0')}`;
  if (hour === '*') return day === '*' ? `hourly at ${past}` : timing;
  return `${day === '*' ? 'daily' : `monthly, day ${day}`} at ${hour.padStart(2, '0')}${past}`;
}

function Controls({ name, description, paused, irreversible }: Schedule): ReactNode {
  return (
    <Buttons>
      <Action
        label={paused ? 'Resume' : 'Pause'}
        subject={name}
        needs="SCHEDULES_MANAGE"
        run={async () => {
          await (paused ? mutate(ResumeSchedule, { name }) : mutate(PauseSchedule, { name }));
          return `${paused ? 'Resumed' : 'Paused'} ${name}.`;
        }}
      />
      <Action
        label="Run now"
        subject={name}
        needs="SCHEDULES_MANAGE"
        ask={irreversible ? { title: `Run ${name} now?`, button: 'Run it once', warning: true } : undefined}
        run={() => mutate(RunSchedule, { name }).then(() => `Asked ${name} to run.`)}
      >
        <p>{description}</p>
        <p>What it sends or deletes cannot be brought back.</p>
      </Action>
    </Buttons>
  );
}

export function SchedulesPage(): ReactNode {
  const live = useLive(Schedules, {}, { on: [OverviewChanged] });
  return (
    <Page title="Schedules" intro="The background jobs that poll for work. Pausing one loses nothing: its work waits.">
      <Panel>
        <Loaded live={live}>
          {({ schedules }) => (
            <Table
              rows={schedules}
              empty="There are no schedules, because no worker has started yet."
              columns={[
                {
                  name: 'Job',
                  cell: ({ name, description }) => (
                    <>
                      <strong>{name}</strong>
                      <Note>{description}</Note>
                    </>
                  ),
                },
                { name: 'Runs', cell: ({ timing }) => <span className="unbroken">{timingInWords(timing)}</span> },
                { name: 'Last run', cell: ({ lastStartedAt }) => <Age at={lastStartedAt} /> },
                { name: 'Next run', cell: ({ nextRunAt, paused }) => <Age at={paused ? null : nextRunAt} upcoming /> },
                {
                  name: 'Status',
                  cell: (schedule) => (
                    <>
                      <Status of={statusOf(schedule)} />
                      <Note>{schedule.lastError}</Note>
                    </>
                  ),
                },
                { name: 'Actions', kind: 'actions', cell: (schedule) => <Controls {...schedule} /> },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
