import { Option, type Command } from 'commander';
import { openDocket, serve, type Role } from '../app.js';
import type { Docket } from '../domain/docket.js';
import type { Installation, StartOptions } from '../local/installation.js';
import { Teardown } from '../local/teardown.js';
import { banner } from './banner.js';
import { shutDown, stopRequested } from './shutdown.js';

type Options = StartOptions & { role?: Role };

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('run the server; with no database settings, on a private Postgres and Redis')
    .addOption(new Option('--role <role>', 'run only one role').choices(['api', 'worker']))
    .option('--stand-ins', 'use stand-ins even beside real services or your own database')
    .option('--no-example', 'start a new home empty')
    .action(async (options: Options) => {
      const teardown = new Teardown();
      try {
        await Promise.race([stopRequested(), run(options, teardown)]);
      } finally {
        await shutDown(teardown);
      }
      process.exit(0);
    });
}

async function run(options: Options, teardown: Teardown): Promise<void> {
  const roles: Role[] = options.role ? [options.role] : ['api', 'worker'];
  // The stand-ins are slow to load, and no other command needs them.
  const { prepare } = await import('../local/installation.js');
  const installation = await prepare(process.env, options, teardown);
  const docket = await openDocket(installation.settings);
  teardown.add(() => docket.close());
  teardown.add(await serve(docket, roles).catch(explainBusyPort));
  if (installation.local) await settleIn(docket, installation.local);

  console.log(await banner(docket, installation, roles));
  await (installation.ended ?? new Promise(() => {}));
  console.error('The Docket that ran this home has stopped, so this one stops too.');
}

async function settleIn(docket: Docket, local: NonNullable<Installation['local']>): Promise<void> {
  await local.home.mark('used');
  if (local.wantsExample) {
    await local.home.mark('example');
    const { loadExample } = await import('../local/example/index.js');
    await loadExample(docket);
  }
  await local.publish();
}

function explainBusyPort(error: NodeJS.ErrnoException & { port?: number }): never {
  if (error.code !== 'EADDRINUSE') throw error;
  throw new Error(
    `Port ${error.port} is in use. Stop the program that has it, or set another port, such as PORT=4001.`,
  );
}
