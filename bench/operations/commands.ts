import type { TestDocket } from '../../test/support/docket.js';
import type { Operation } from './operation.js';

/** The imports have benchmarks of their own. The other `service` commands run the service's own scripts. */
export async function* commands(docket: TestDocket): AsyncIterable<Operation> {
  const command = (name: string, ...args: string[]): Operation => ({
    name: `docket ${name}`,
    once: true,
    async run() {
      const { code, stdout, stderr } = await docket.cli([...name.split(' '), ...args]);
      if (code !== 0) throw new Error(stdout + stderr);
    },
  });
  yield* ['login', 'doctor', 'keys list', 'service migrate', 'service indexes'].map((name) => command(name));
  yield command('keys create', 'bench', '--permissions', 'PLANS_READ');
  yield command('keys revoke', (await docket.sql('select id from docket.api_keys order by position desc'))[0].id);
  yield command('hold');
}
