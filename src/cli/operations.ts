import type { Command } from 'commander';
import { wireDocket } from '../app.js';
import { ConnectionState } from '../domain/operations/index.js';
import { settingsForCommand } from '../local/running-instance.js';
import { withDocket } from './open.js';

/** Changes nothing: it neither migrates nor sends. */
async function doctor(): Promise<void> {
  const docket = await wireDocket(await settingsForCommand(process.env));
  console.log('UP    Settings');
  for (const { name, state, detail } of await docket.operations.connections()) {
    console.log(`${state.padEnd(5)} ${name}${detail ? `: ${detail}` : ''}`);
    if (state === ConnectionState.DOWN) process.exitCode = 1;
  }
  await docket.close();
}

export function addOperationsCommands(program: Command): void {
  program
    .command('doctor')
    .description('check the settings and each connection, and say how to fix them')
    .action(doctor);

  program
    .command('hold')
    .description('hold sending and deletion, before starting on a database restored from a snapshot')
    .action(() =>
      withDocket(async ({ access, operations }, actor) => {
        await access.audit.record(actor, 'restoreHoldPlace', null, () => operations.restoreHold.place());
        console.log('Sending and deletion are on hold. Release them in the console, or with restoreHoldRelease.');
      }),
    );
}
