import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { TextArea } from '../../components/fields';
import { useId } from '../../components/filters';
import type { Values } from '../../components/form';
import { Callout, Columns, Facts, Loaded, Note, NotFound, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { Timeline } from '../../components/timeline';
import { inWords } from '../../components/words';
import { graphql } from '../../generated';
import { MessagesChanged } from '../messages/messages';
import { periodOf, ReportStatus } from './reports';

const Report = graphql(`
  query Report($id: ID!) {
    report(id: $id) {
      ...ReportRow
      filerEmail
      supersededBy {
        id
        reference
      }
      comments {
        at
        action
        author
        comment
      }
      sections {
        key
        title
        answers {
          label
          text
        }
      }
    }
  }
`);

const ReportChanged = graphql(`
  subscription ReportChanged($id: ID) {
    reportChanged(id: $id) {
      resync
    }
  }
`);
const Archive = graphql(`
  mutation ArchiveReport($id: ID!, $comment: String) {
    reportArchive(id: $id, comment: $comment) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const Restore = graphql(`
  mutation RestoreReport($id: ID!, $comment: String) {
    reportRestore(id: $id, comment: $comment) {
      userErrors {
        ...Problem
      }
    }
  }
`);

function ArchiveOrRestore({ id, archived }: { id: string; archived: boolean }): ReactNode {
  const verb = archived ? 'Restore' : 'Archive';
  async function run({ optional }: Values): Promise<string> {
    const variables = { id, comment: optional('comment') };
    await (archived ? mutate(Restore, variables) : mutate(Archive, variables));
    return `Report ${verb.toLowerCase()}d.`;
  }
  return (
    <Action
      label={verb}
      needs="REPORTS_MANAGE"
      ask={{ title: `${verb} this report?`, button: `${verb} 1 report`, warning: !archived }}
      run={run}
    >
      <p>
        {archived
          ? 'It will be public again.'
          : 'It leaves every public page and export, and an unsent confirmation is cancelled.'}
      </p>
      <TextArea name="comment" label="Reason (optional)" />
    </Action>
  );
}

export function ReportPage(): ReactNode {
  const live = useLive(Report, { id: useId() }, { on: [ReportChanged, MessagesChanged] });
  return (
    <Loaded live={live}>
      {({ report }) =>
        !report ? (
          <NotFound noun="report" />
        ) : (
          <Page
            title={report.companyName}
            parent={{ to: '/reports', label: 'Reports' }}
            status={<ReportStatus {...report} />}
            actions={<ArchiveOrRestore {...report} />}
          >
            {report.flags.length > 0 && (
              <Callout>
                <strong>This imported report has implausible answers.</strong>
                <ul>
                  {report.flags.map((flag) => (
                    <li key={flag}>{flag}</li>
                  ))}
                </ul>
              </Callout>
            )}
            <Columns>
              <Panel title="Details">
                <Facts
                  of={{
                    Reference: report.reference,
                    Company: <Link to={`/reports?search=${report.companyNumber}`}>{report.companyNumber}</Link>,
                    Period: periodOf(report),
                    'Filed by': report.filerEmail ?? false,
                    Confirmation: report.confirmation && (
                      <>
                        <Status of={report.confirmation.status} />{' '}
                        <Link to={`/messages/${report.confirmation.id}`}>See the e-mail</Link>
                      </>
                    ),
                    'Superseded by': report.supersededBy !== null && (
                      <Link to={`/reports/${report.supersededBy.id}`}>Report {report.supersededBy.reference}</Link>
                    ),
                  }}
                />
              </Panel>
              <Panel title="History">
                <Timeline
                  of={[
                    { at: report.filedAt, text: 'Filed', tone: 'good' },
                    ...report.comments.map(({ at, action, author, comment }) => ({
                      at,
                      text: (
                        <>
                          {inWords(action)} by {author}
                          <Note>{comment}</Note>
                        </>
                      ),
                    })),
                  ]}
                />
              </Panel>
            </Columns>
            {report.sections.map(({ key, title, answers }) => (
              <Panel key={key} title={title}>
                <Facts wide of={Object.fromEntries(answers.map(({ label, text }) => [label, text]))} />
              </Panel>
            ))}
          </Page>
        )
      }
    </Loaded>
  );
}
