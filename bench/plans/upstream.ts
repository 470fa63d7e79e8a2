import { randomUUID } from 'node:crypto';
import { SurveyServicesStandIn } from '../../src/local/stand-ins/survey-services/index.js';
import { notification, plansApi } from '../../test/plans/support.js';
import { startDocket, type TestDocket } from '../../test/support/docket.js';
import { createDatabaseOn } from '../../test/support/servers.js';
import { secondsTaken, type Bench } from '../harness.js';
import { untilSent } from './waiting.js';

const LATENCY_MS = 20;
const SERIAL_ACTIONS = 40;

/** One action at a time: its case, survey, business and each respondent, then a commit. Only the exercise is cached. */
async function distributeSerially(
  docket: TestDocket,
  services: SurveyServicesStandIn,
  caseIds: string[],
): Promise<void> {
  const { CASE_SERVICE_USERNAME: username, CASE_SERVICE_PASSWORD: password } = services.env;
  const headers = { authorization: `Basic ${btoa(`${username}:${password}`)}` };
  const get = async <Answer>(path: string): Promise<Answer> =>
    (await fetch(services.url + path, { headers })).json() as Answer;

  await docket.sql('create table serial_letters (id serial primary key, data json)');
  const { surveyId } = await get<{ surveyId: string }>(`/collectionexercises/${randomUUID()}`);
  for (const id of caseIds) {
    const known = await get<{ partyId: string }>(`/cases/${id}?iac=true&caseevents=true`);
    const survey = await get(`/surveys/${surveyId}`);
    const business = await get<{ associations: { partyId: string }[] }>(
      `/party-api/v1/parties/type/B/id/${known.partyId}`,
    );
    const respondents = [];
    for (const { partyId } of business.associations)
      respondents.push(await get(`/party-api/v1/parties/type/BI/id/${partyId}`));
    await docket.sql('insert into serial_letters (data) values ($1)', [{ known, survey, business, respondents }]);
  }
}

export async function measureUpstream(bench: Bench, postgresUrl: string): Promise<void> {
  const caseIds = Array.from({ length: bench.scaled(20_000) }, () => randomUUID());
  const services = await SurveyServicesStandIn.start({ latencyMs: LATENCY_MS });
  const docket = await startDocket({
    ...services.env,
    DATABASE_URL: await createDatabaseOn(postgresUrl),
  });
  const api = plansApi(docket);
  try {
    const [actionPlanId, exerciseId] = [await api.plan(), randomUUID()];
    for (let start = 0; start < caseIds.length; start += 1000) {
      const xml = caseIds
        .slice(start, start + 1000)
        .map((caseId) => notification({ caseId, actionPlanId, exerciseId }));
      await docket.mutate(
        'mutation ($xml: [String!]!) { caseNotificationsSubmit(xml: $xml) { userErrors { message } } }',
        { xml },
      );
    }
    const few = caseIds.slice(0, SERIAL_ACTIONS);
    const serialSeconds = await secondsTaken(() => distributeSerially(docket, services, few));
    const seconds = await secondsTaken(async () =>
      untilSent(docket, (await api.rule(actionPlanId)).id, caseIds.length),
    );

    const baseline = { name: 'serial distributor', value: few.length / serialSeconds };
    bench.compare(
      `Distribution with services that answer in ${LATENCY_MS} ms`,
      'actions/s',
      caseIds.length / seconds,
      baseline,
      { atLeast: 40 },
    );
  } finally {
    await Promise.all([docket.stop(), services.close()]);
  }
}
