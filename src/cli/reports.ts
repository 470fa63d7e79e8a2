import { open } from 'node:fs/promises';
import type { Command } from 'commander';
import { importReports, type ImportObserver, type ImportTotals } from '../domain/reports/csv/import.js';
import { withDocket } from './open.js';

const PROBLEMS_SHOWN = 1000;
const PROGRESS_MS = 1000;

export function addReportsImport(imports: Command): void {
  imports
    .command('reports <file>')
    .description('load a published export of payment practices reports; it can be rerun')
    .action(async (path: string) => {
      const file = await open(path);
      await withDocket(async (docket, actor) => {
        const source = file.createReadStream();
        const { size } = await file.stat();
        const observer = printer(() => (size ? `${Math.floor((source.bytesRead / size) * 100)}%` : 'So far'));
        const totals = await docket.access.audit.record(actor, 'reportsImport', null, () =>
          importReports(docket, source, observer),
        );
        console.log(summarise(totals));
        if (totals.refused > 0) process.exitCode = 1;
      });
    });
}

function printer(position: () => string): ImportObserver {
  let problems = 0;
  let shownAt = Date.now();
  return {
    problem({ row, column, message }) {
      if (++problems <= PROBLEMS_SHOWN) console.error(`Row ${row}${column ? `, column "${column}"` : ''}: ${message}`);
      else if (problems === PROBLEMS_SHOWN + 1) console.error('Further problems are counted, but not shown');
    },
    progress(totals) {
      if (Date.now() - shownAt < PROGRESS_MS) return;
      shownAt = Date.now();
      console.error(`${position()}: ${summarise(totals)}`);
    },
  };
}

function summarise({ imported, flagged, unchanged, refused }: ImportTotals): string {
  return `${imported} imported (${flagged} flagged as implausible), ${unchanged} already stored, ${refused} refused`;
}
