import { DateTime } from 'luxon';
import type { ReactNode } from 'react';
import { useLive } from '../../api/use-live';
import { Chart } from '../../components/chart';
import { Columns, Loaded, Note, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { Table } from '../../components/table';
import { Age } from '../../components/time';
import { number } from '../../components/words';
import { graphql } from '../../generated';
import type { ThroughputQuery } from '../../generated/graphql';
import { RecentExports } from '../printing/exports';
import { ConcernsPanel, OverviewChanged } from './concerns';

const Backlogs = graphql(`
  query Backlogs {
    backlogs {
      name
      count
      oldestAt
    }
  }
`);
const Throughput = graphql(`
  query Throughput {
    throughput {
      name
      hours {
        hour
        count
      }
    }
  }
`);
const Connections = graphql(`
  query Connections {
    connections {
      name
      state
      detail
    }
  }
`);

const HOURS = 24;

function HourlyChart({ name, hours }: ThroughputQuery['throughput'][number]): ReactNode {
  const counts = new Map(hours.map(({ hour, count }) => [Date.parse(hour), count]));
  const points = Array.from({ length: HOURS }, (_, index) => {
    const hour = DateTime.utc()
      .startOf('hour')
      .minus({ hours: HOURS - 1 - index });
    return { label: hour.toLocal().toFormat('HH:mm'), value: counts.get(hour.toMillis()) ?? 0 };
  });
  return (
    <div>
      <h3>
        <span className="figure">{number(hours.reduce((sum, { count }) => sum + count, 0))}</span> {name}
      </h3>
      <Chart type="bar" name={`${name}, by hour`} points={points} />
    </div>
  );
}

function ThroughputPanel(): ReactNode {
  const live = useLive(Throughput, {}, { on: [OverviewChanged], restMs: 5000 });
  return (
    <Panel title="The last 24 hours">
      <Loaded live={live}>
        {({ throughput }) => (
          <div className="small-charts">
            {throughput.map((series) => (
              <HourlyChart key={series.name} {...series} />
            ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

function BacklogPanel(): ReactNode {
  const live = useLive(Backlogs, {}, { on: [OverviewChanged], restMs: 2000 });
  return (
    <Panel title="Backlog">
      <Loaded live={live}>
        {({ backlogs }) => (
          <Table
            rows={backlogs}
            empty="Nothing is waiting."
            columns={[
              { name: 'Work', cell: ({ name }) => name },
              {
                name: 'Waiting',
                cell: ({ name, count }) => (
                  <span className="progress">
                    <progress
                      value={count}
                      max={Math.max(1, ...backlogs.map((backlog) => backlog.count))}
                      aria-label={name}
                    />
                    {number(count)}
                  </span>
                ),
              },
              { name: 'Oldest', cell: ({ oldestAt }) => <Age at={oldestAt} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function ConnectionsPanel(): ReactNode {
  // Each reading calls every outside service, so it is taken seldom.
  const live = useLive(Connections, {}, { on: [OverviewChanged], restMs: 60_000 });
  return (
    <Panel title="Connections">
      <Loaded live={live}>
        {({ connections }) => (
          <ul className="connections">
            {connections.map(({ name, state, detail }) => (
              <li key={name}>
                <span>
                  {name}
                  <Note>{detail}</Note>
                </span>
                <Status of={state} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

export function OverviewPage(): ReactNode {
  return (
    <Page title="Overview">
      <ConcernsPanel />
      <ThroughputPanel />
      <RecentExports />
      <Columns>
        <BacklogPanel />
        <ConnectionsPanel />
      </Columns>
    </Page>
  );
}
