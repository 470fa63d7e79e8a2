import { expect, test } from '@jest/globals';
import { startDocket } from '../support/docket.js';

test('a command applies a migration that an installed database lacks', async () => {
  const docket = await startDocket({}, ['--role', 'api']);
  try {
    await docket.sql(`
      drop function docket.fingerprint cascade;
      alter table docket.installation drop checked_fingerprint;
      delete from docket.migrations where name = '011-restore-hold'`);
    expect(await docket.cli(['keys', 'list'])).toMatchObject({ code: 0 });
    expect(await docket.sql('select from docket.restore_hold')).toEqual([]);
  } finally {
    await docket.stop();
  }
});
