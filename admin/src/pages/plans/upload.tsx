import { useState, type ReactNode } from 'react';
import { mutate, Refused } from '../../api/request';
import { Action } from '../../components/action';
import { Input } from '../../components/fields';
import { Form, type Values } from '../../components/form';
import { Callout, Facts, Figures, Panel } from '../../components/layout';
import { Table } from '../../components/table';
import { count, number } from '../../components/words';
import { graphql } from '../../generated';
import type { ImportCasesMutation } from '../../generated/graphql';
import { usePlan } from './plan';

const Import = graphql(`
  mutation ImportCases($id: ID!, $csv: String!, $dryRun: Boolean!) {
    casesImport(actionPlanId: $id, csv: $csv, dryRun: $dryRun) {
      caseImport {
        dryRun
        rows
        created
        updated
        unchanged
        ended
        refused
        fields
        attributes
        warnings
        problems {
          row
          column
          message
        }
      }
      userErrors {
        ...Problem
      }
    }
  }
`);

type Outcome = NonNullable<ImportCasesMutation['casesImport']['caseImport']>;

const refuse = (message: string): Promise<never> => Promise.reject(new Refused([{ field: ['csv'], message }]));

/** Strictly, since a lenient reading would turn a name saved in another encoding into nonsense on a letter. */
function textOf(file: File): Promise<string> {
  if (!file.name) return refuse('Choose a CSV file');
  return file
    .arrayBuffer()
    .then((bytes) => new TextDecoder('utf-8', { fatal: true }).decode(bytes))
    .catch(() => refuse('The file cannot be read as UTF-8 text. Save it as “CSV UTF-8” and choose it again.'));
}

function Result({ outcome, actions }: { outcome: Outcome; actions: ReactNode }): ReactNode {
  const { dryRun, rows, created, updated, unchanged, ended, refused, fields, attributes, warnings, problems } = outcome;
  return (
    <Panel title={dryRun ? 'Dry run: nothing has been saved' : 'Imported'} actions={actions}>
      <Figures
        of={{
          Rows: number(rows),
          New: number(created),
          Changed: number(updated),
          Unchanged: number(unchanged),
          'Already ended': number(ended),
          Refused: number(refused),
        }}
      />
      <Facts of={{ 'Case fields': fields.join(', ') || null, Attributes: attributes.join(', ') || null }} />
      {warnings.map((warning) => (
        <Callout key={warning}>{warning}</Callout>
      ))}
      {problems.length > 0 && (
        <Table
          rows={problems}
          empty="None."
          columns={[
            { name: 'Row', cell: ({ row }) => row },
            { name: 'Column', cell: ({ column }) => column },
            { name: 'Problem', cell: ({ message }) => message },
          ]}
        />
      )}
    </Panel>
  );
}

export function PlanUpload(): ReactNode {
  const { id } = usePlan();
  const [upload, setUpload] = useState<{ csv: string; outcome: Outcome }>();

  async function send(csv: string, dryRun: boolean): Promise<Outcome | null> {
    const { caseImport: outcome } = await mutate(Import, { id, csv, dryRun });
    if (outcome) setUpload({ csv, outcome });
    return outcome;
  }

  async function check({ file }: Values): Promise<string> {
    const outcome = await send(await textOf(file('csv')), true);
    return `Checked ${count(outcome?.rows ?? 0, 'row')}: ${number(outcome?.refused ?? 0)} refused.`;
  }

  const changes = upload?.outcome.dryRun ? upload.outcome.created + upload.outcome.updated : 0;
  const confirm = upload && changes > 0 && (
    <Action
      label="Import"
      look="primary"
      needs="CASES_WRITE"
      ask={{ title: 'Import these cases?', button: `Import ${count(changes, 'case')}` }}
      run={() => send(upload.csv, false).then(() => 'Cases imported.')}
    >
      <p>Refused rows are left out. A rule that is due, or fired recently, contacts new cases at once.</p>
    </Action>
  );

  return (
    <>
      <Panel>
        <Form button="Check the file" needs="CASES_WRITE" submit={check} onEdit={() => setUpload(undefined)}>
          <Input
            name="csv"
            label="CSV file"
            type="file"
            accept=".csv,.tsv,.txt"
            hint={
              <>
                One case a row, with a “reference” column. Columns that Docket does not know become attributes. For a
                very large file, use <code>docket import cases</code>.
              </>
            }
          />
        </Form>
      </Panel>
      {upload && <Result outcome={upload.outcome} actions={confirm} />}
    </>
  );
}
