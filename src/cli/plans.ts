import { open } from 'node:fs/promises';
import type { Command } from 'commander';
import { MAX_PROBLEMS_LISTED, type ImportResult, type RowProblem } from '../domain/plans/cases/import.js';
import { Refusal } from '../support/errors.js';
import { withDocket } from './open.js';

const PROGRESS_MS = 1000;

export function addCasesImport(imports: Command): void {
  imports
    .command('cases <file>')
    .description("add or change a plan's cases from a CSV file; it can be rerun")
    .requiredOption('--plan <name>', "the plan's name")
    .option('--dry-run', 'check the file and say what would change, but change nothing', false)
    .action(async (path: string, { plan: name, dryRun }: { plan: string; dryRun: boolean }) => {
      const file = await open(path);
      await withDocket(async ({ plans, access }, actor) => {
        const plan = await plans.plans.named(name);
        if (!plan)
          throw Refusal.because(
            'NOT_FOUND',
            `There is no plan called "${name}". Create it first, with actionPlanCreate`,
          );
        const source = file.createReadStream();
        const { size } = await file.stat();
        let shownAt = Date.now();
        const onProgress = (soFar: ImportResult): void => {
          if (Date.now() - shownAt < PROGRESS_MS) return;
          shownAt = Date.now();
          console.error(`${size ? `${Math.floor((source.bytesRead / size) * 100)}%` : 'So far'}: ${summarise(soFar)}`);
        };
        const result = await access.audit.record(
          actor,
          'casesImport',
          `actionPlanId: ${plan.id}, dryRun: ${dryRun}`,
          () => plans.cases.import(plan.id, source, { dryRun, onProgress }),
        );
        print(result);
      });
    });
}

function print(result: ImportResult): void {
  const { problems, fields, attributes, warnings, dryRun } = result;
  for (const problem of problems) console.error(describe(problem));
  if (problems.length >= MAX_PROBLEMS_LISTED) console.error('Further problems are counted, but not shown');
  if (fields.length > 0) console.log(`Fields: ${fields.join(', ')}`);
  if (attributes.length > 0) console.log(`Attributes: ${attributes.join(', ')}`);
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  console.log(dryRun ? `Dry run, so nothing was changed: ${summarise(result)}` : summarise(result));
  if (problems.length > 0) process.exitCode = 1;
}

function describe({ row, column, message }: RowProblem): string {
  return row === null ? message : `Row ${row}${column ? `, column "${column}"` : ''}: ${message}`;
}

function summarise({ created, updated, unchanged, ended, refused }: ImportResult): string {
  return `${created} created, ${updated} updated, ${unchanged} unchanged, ${ended} already ended, ${refused} refused`;
}
