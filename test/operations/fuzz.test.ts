import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { buildClientSchema, getIntrospectionQuery } from 'graphql';
import { parseServiceConfig, ServiceConfigError } from '../../src/domain/records/service-config.js';
import { plansApi } from '../plans/support.js';
import { startFiling } from '../reports/support.js';

let office;
beforeAll(async () => (office = await startFiling({ SERVICE_NAME: 'example' }, ['--role', 'api'])));
afterAll(() => office.stop());

const AWKWARD = [
  -1,
  0,
  1.5,
  2 ** 31,
  2 ** 53 - 1,
  1e300,
  '',
  '\0',
  '\ud800',
  "'",
  '1',
  '9'.repeat(30),
  '2026-02-31',
  null,
];
const UUID = '00000000-0000-4000-8000-000000000000';

test('any cursor, given to any list, gives a page or is refused as bad input', async () => {
  const { docket } = office;
  const plans = plansApi(docket);
  const plan = await plans.plan([{ reference: 'a' }]);
  const values = {
    table: '"saved_applications"',
    search: '"example"',
    name: '"initialPrint"',
    actionPlanId: `"${plan}"`,
    id: `"${(await plans.rule(plan)).id}"`,
  };
  const schema = buildClientSchema(await docket.query(getIntrospectionQuery()));
  const lists = Object.values(schema.getQueryType().getFields())
    .filter(({ args }) => args.some(({ name }) => name === 'after'))
    .map(({ name, args }) => {
      const required = args.filter(
        ({ type, defaultValue }) => String(type).endsWith('!') && defaultValue === undefined,
      );
      return `${name}(after: $after ${required.map((arg) => `${arg.name}: ${values[arg.name]}`).join(' ')}) { __typename }`;
    });
  expect(lists.length).toBeGreaterThan(15);

  const part = fc.constantFrom(...AWKWARD, UUID);
  const keys = [
    ...AWKWARD,
    ...AWKWARD.map((value) => [value]),
    ...fc.sample(fc.oneof(fc.tuple(part, part), fc.jsonValue()), { seed: 1, numRuns: 40 }),
  ];
  const cursors = [...keys.map((key) => Buffer.from(JSON.stringify(key)).toString('base64url')), '!', '\0'];
  const faults = [];
  for (const list of lists) {
    const answers = await Promise.all(
      cursors.map((after) => docket.request(`query ($after: String) { ${list} }`, { after })),
    );
    for (const [index, { errors = [] }] of answers.entries()) {
      if (errors.some(({ extensions }) => extensions.code !== 'BAD_USER_INPUT'))
        faults.push([list, keys[index], errors[0].message]);
    }
  }
  expect(faults).toEqual([]);
});

test('any damage to a service’s configuration is refused by name, or leaves sound rules', () => {
  const original = readFileSync('services/example/db_tables_config.json', 'utf8');
  const keys = [...new Set(original.match(/\w+(?=":)/g)), '__proto__', 'constructor'];
  const damage = fc.record({
    where: fc.constantFrom('table', 'job', 'list'),
    key: fc.constantFrom(...keys),
    value: fc.oneof(fc.constantFrom(...AWKWARD, undefined, 36_501), fc.jsonValue()),
  });
  const property = fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (damages) => {
    const json = JSON.parse(original);
    const [table, job] = [json[0], json[0].customCronJobs[0]];
    for (const { where, key, value } of damages) {
      if (where === 'list') json.push(value);
      else Object.defineProperty({ table, job }[where], key, { value, enumerable: true, configurable: true });
    }
    let config;
    try {
      config = parseServiceConfig('config.json', json);
    } catch (error) {
      expect(error).toBeInstanceOf(ServiceConfigError);
      return expect(error.message).toMatch(/^config\.json: table .+: /s);
    }
    for (const { days, period, filter } of config.rules) {
      expect(Number.isInteger(days) && days >= 1 && days <= 36_500).toBe(true);
      expect(`${period} ${filter}`).toMatch(/^(calendar|business) (all|submitted|unsubmitted)$/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
