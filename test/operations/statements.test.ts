import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { setScene } from '../console/scene.js';
import { startEveryArea } from '../console/support.js';
import { eventually } from '../support/eventually.js';
import { documentFor, everyField, fieldsOf, findIds, isPaged, requiredArgs, schema } from './every-field.js';
import { meter, startCountingPostgres } from './statement-meter.js';

let postgres, setting, docket, ids;
beforeAll(async () => {
  postgres = await startCountingPostgres({ fsync: 'off' });
  setting = await startEveryArea({ DATABASE_URL: postgres.url });
  await setScene(setting);
  // With no worker polling, every statement counted belongs to a query.
  await setting.docket.kill('SIGTERM');
  docket = await setting.docket.another({}, ['--role', 'api']);
  ids = await findIds(docket);
});
afterAll(async () => {
  await Promise.all([docket.stop(), setting.stop()]);
  await postgres.close();
});

// Asking for a page's rows twice doubles it with rows of the same kinds, so no optional link can blur the count.
test.each(
  fieldsOf(schema.getQueryType())
    .filter(isPaged)
    .map((field) => [field.name, field]),
)('a page of %s takes no more statements for having twice the rows', async (_name, field) => {
  const args = requiredArgs(field, ids);
  const row = everyField(fieldsOf(field.type).find(({ name }) => name === 'nodes').type);
  const read = async (selection) => {
    const { [field.name]: page } = await docket.query(documentFor('query', field, args, selection), args);
    expect(page.nodes).not.toEqual([]);
  };
  // The first call fills caches, such as that of a table's columns.
  await read(`{ nodes ${row} }`);
  // Two fields share a statement only if they reach it in the same tick, so a count can differ by chance.
  // A statement for each row would make it differ every time.
  await eventually(async () => {
    const once = await meter(docket, () => read(`{ nodes ${row} }`));
    const twice = await meter(docket, () => read(`{ nodes ${row} again: nodes ${row} }`));
    expect(once.statements).toBeGreaterThan(0);
    expect(twice.statements).toBe(once.statements);
  });
});
