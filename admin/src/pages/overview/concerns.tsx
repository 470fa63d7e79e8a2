import { createContext, use, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive, type Live } from '../../api/use-live';
import { Loaded, Panel } from '../../components/layout';
import { Age } from '../../components/time';
import { graphql } from '../../generated';
import type { ConcernsQuery } from '../../generated/graphql';

const Concerns = graphql(`
  query Concerns {
    concerns {
      kind
      summary
      since
    }
  }
`);

export const OverviewChanged = graphql(`
  subscription OverviewChanged {
    overviewChanged
  }
`);

const FIXES: Record<string, [label: string, path: string]> = {
  FAILED_FILES: ['Resend', '/files?status=FAILED'],
  UNCERTAIN_FILES: ['Decide', '/files?status=UNCERTAIN'],
  OVERDUE_FILES: ['See why', '/files?status=QUEUED'],
  STUCK_EXPORTS: ['See why', '/exports'],
  HELD_LETTERS: ['Correct or release', '/letters?status=HELD'],
  OVERDUE_LETTERS: ['See the letters', '/letters?status=WAITING'],
  PAUSED_MESSAGES: ['Resume', '/messages'],
  FAILED_MESSAGES: ['Retry or dismiss', '/messages?status=FAILED'],
  HELD_MESSAGES: ['Correct or cancel', '/messages?status=HELD'],
  OVERDUE_MESSAGES: ['See why', '/messages?status=PENDING'],
  MISSED_RULES: ['Fire or skip', '/plans'],
  FAILED_RULES: ['Fire or skip', '/plans'],
  HELD_ACTIONS: ['See why', '/actions?status=HELD'],
  FAILED_ACTIONS: ['Retry', '/actions?status=FAILED'],
  UNREADABLE_EXERCISES: ['See schedules', '/schedules'],
  UNPOSTED_CASE_EVENTS: ['See schedules', '/schedules'],
  FAILED_RETENTION: ['See the run', '/retention'],
  BANK_HOLIDAYS_RUNNING_OUT: ['Refresh them', '/schedules'],
  MISSING_INDEXES: ['See the tables', '/records'],
  UNPUBLISHED_AMQP_MESSAGES: ['See schedules', '/schedules'],
  RESTORED: ['Check and release', '/restore'],
  PAUSED_SCHEDULE: ['Resume', '/schedules'],
  OVERDUE_SCHEDULE: ['See schedules', '/schedules'],
  FAILING_SCHEDULE: ['See the error', '/schedules'],
};

export const ConcernsContext = createContext<Live<ConcernsQuery>>({});

/** Read once for both the overview and the count in the navigation. */
export function ConcernsProvider({ children }: { children: ReactNode }): ReactNode {
  return (
    <ConcernsContext value={useLive(Concerns, {}, { on: [OverviewChanged], restMs: 2000 })}>{children}</ConcernsContext>
  );
}

export function ConcernsPanel(): ReactNode {
  return (
    <Panel title="Needs attention">
      <Loaded live={use(ConcernsContext)}>
        {({ concerns }) =>
          concerns.length === 0 ? (
            <p className="all-clear">Nothing needs a person just now.</p>
          ) : (
            <ul className="concerns">
              {concerns.map(({ kind, summary, since }) => {
                const [label, path] = FIXES[kind] ?? [];
                return (
                  <li key={kind + summary}>
                    <strong>{summary}</strong>
                    <span className="quiet">{since && <Age at={since} />}</span>
                    {path && <Link to={path}>{label}</Link>}
                  </li>
                );
              })}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}
