import { startBankHolidaysStandIn } from '../../src/local/stand-ins/bank-holidays.js';
import { startDocket, type TestDocket } from '../../test/support/docket.js';
import { createDatabaseOn, freePort, startOwnPostgres } from '../../test/support/servers.js';
import { sessionFor, type Row } from './calls.js';
import type { Target } from './load.js';

export interface Installation {
  docket: TestDocket;
  graphql: Target;
  rest: Target;
  stop(): Promise<void>;
}

const SAMPLE_SIZE = 10_000;

/** The example service on a Postgres of its own, with fsync on, reached with a key limited to its table. */
export async function startInstallation(): Promise<Installation> {
  const [postgres, holidays] = await Promise.all([startOwnPostgres(), startBankHolidaysStandIn()]);
  const docket = await startDocket({
    DATABASE_URL: await createDatabaseOn(postgres.url),
    SERVICE_NAME: 'example',
    RECORDS_PORT: String(await freePort()),
    REQUEST_TIMEOUT: '10000',
    BANK_HOLIDAYS_URL: holidays.url,
  });
  const { secret: key } = await docket.withKey(['RECORDS_READ', 'RECORDS_WRITE'], ['saved_applications']);
  return {
    docket,
    graphql: { url: docket.url, key },
    rest: { url: `http://127.0.0.1:${docket.env.RECORDS_PORT}`, key },
    async stop() {
      await docket.stop();
      await Promise.all([postgres.close(), holidays.close()]);
    },
  };
}

/** Adds 2 KB drafts of the given age, and tidies the table as autovacuum would. */
export async function addDrafts(docket: TestDocket, count: number, age: string): Promise<void> {
  await docket.sql(
    `insert into saved_applications (email, session, created_at)
     select gen_random_uuid() || '@example.com', $2, now() - $3::interval from generate_series(1, $1)`,
    [count, sessionFor(0), age],
  );
  await docket.sql('vacuum analyze saved_applications');
}

/** Unexpired rows from all over the table. */
export function sampleRows(docket: TestDocket): Promise<Row[]> {
  return docket.sql(
    `select id, email from saved_applications where created_at > now() - interval '1 day' order by email limit $1`,
    [SAMPLE_SIZE],
  );
}
