import { InvalidArgumentError, type Command } from 'commander';
import { MAX_PAGE_SIZE } from '../db/paging.js';
import { allPermissions, isPermission, type Permission } from '../domain/access/permissions.js';
import { splitList } from '../support/lists.js';
import { withDocket } from './open.js';

function parsePermissions(text: string): Permission[] {
  const names = splitList(text.toUpperCase());
  if (names.every(isPermission)) return names;
  throw new InvalidArgumentError(`Choose from ${allPermissions.join(', ')}.`);
}

export function addAccessCommands(program: Command): void {
  program
    .command('login')
    .description('print a one-time link that signs a browser in to the console')
    .action(() =>
      withDocket(async ({ access }, actor) => {
        console.log(await access.audit.record(actor, 'signInLinkCreate', null, () => access.sessions.createLink()));
      }),
    );

  const keys = program.command('keys').description('make, list and revoke API keys');

  keys
    .command('create <name>')
    .description('print a new key; only its hash is kept')
    .requiredOption('--permissions <list>', 'comma-separated, such as RECORDS_READ,RECORDS_WRITE', parsePermissions)
    .option('--tables <list>', 'limit the key to these record tables', splitList)
    .action((name: string, options: { permissions: Permission[]; tables?: string[] }) =>
      withDocket(async ({ access }, actor) => {
        const create = (): ReturnType<typeof access.keys.create> => access.keys.create(actor, { name, ...options });
        const { secret } = await access.audit.record(actor, 'apiKeyCreate', null, create, ({ apiKey }) => apiKey?.id);
        console.log(secret);
      }),
    );

  keys
    .command('list')
    .description('print each key: id, name, permissions and state')
    .action(() =>
      withDocket(async ({ access }) => {
        for (let after: string | undefined, more = true; more;) {
          const page = await access.keys.list({ first: MAX_PAGE_SIZE, after });
          for (const key of page.nodes) {
            console.log([key.id, key.name, key.permissions.join(), key.revokedAt ? 'revoked' : 'active'].join('\t'));
            after = page.cursorOf(key);
          }
          more = page.hasNextPage;
        }
      }),
    );

  keys
    .command('revoke <id>')
    .description('stop a key from working, and close its sockets')
    .action((id: string) =>
      withDocket(async ({ access }, actor) => {
        await access.audit.record(actor, 'apiKeyRevoke', `id: ${id}`, () => access.keys.revoke(id));
        console.log('Revoked');
      }),
    );
}
