import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useMay } from '../../api/session';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { useId } from '../../components/filters';
import { Callout, Columns, Download, Facts, Loaded, NotFound, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { Age, Time } from '../../components/time';
import { Attempts } from '../../components/timeline';
import { count } from '../../components/words';
import { graphql } from '../../generated';
import type { FileQuery } from '../../generated/graphql';
import { templatePath } from '../templates/templates';

const File = graphql(`
  query File($id: ID!) {
    exportFile(id: $id) {
      ...FileRow
      sha256
      sizeBytes
      downloadUrl
      nextAttemptAt
      templateName
      templateVersion
      exportJob {
        id
        createdAt
      }
      attempts {
        at
        error
      }
    }
  }
`);

const FileChanged = graphql(`
  subscription FileChanged($id: ID) {
    exportFileChanged(id: $id) {
      resync
    }
  }
`);

const Resend = graphql(`
  mutation ResendFile($id: ID!, $key: String!, $printAgain: Boolean) {
    exportFileResend(id: $id, idempotencyKey: $key, printAgain: $printAgain) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const MarkDelivered = graphql(`
  mutation MarkDelivered($id: ID!) {
    exportFileMarkDelivered(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);
const MarkReported = graphql(`
  mutation MarkReported($id: ID!, $reported: Boolean!) {
    exportFileMarkReported(id: $id, reported: $reported) {
      userErrors {
        ...Problem
      }
    }
  }
`);

function FileActions(file: NonNullable<FileQuery['exportFile']>): ReactNode {
  const { id, status, rowCount, reported, downloadUrl, lastError } = file;
  const may = useMay();
  const letters = count(rowCount, 'letter');
  const printAgain = status === 'SUCCEEDED' || status === 'UNCERTAIN';
  return (
    <>
      {downloadUrl && may('PERSONAL_DATA_READ') && <Download url={downloadUrl}>Download</Download>}
      {status === 'SUCCEEDED' && (
        <Action
          label={reported ? 'Mark as not reported' : 'Mark as reported'}
          needs="PRINTING_OPERATE"
          run={() => mutate(MarkReported, { id, reported: !reported })}
        />
      )}
      {status === 'QUEUED' && lastError !== null && (
        <Action label="Try now" needs="PRINTING_OPERATE" run={(_, key) => mutate(Resend, { id, key })} />
      )}
      {(status === 'UNCERTAIN' || status === 'FAILED') && (
        <Action
          label="Mark as delivered"
          needs="PRINTING_OPERATE"
          ask={{ title: 'Does the printer have this file?', button: `Mark ${letters} as delivered` }}
          run={() => mutate(MarkDelivered, { id }).then(() => 'File marked as delivered.')}
        >
          <p>
            Do this only once the printer has confirmed it. If they do not have the file, nobody gets these letters.
          </p>
        </Action>
      )}
      {(printAgain || status === 'FAILED') && (
        <Action
          label="Resend"
          look={status === 'FAILED' ? 'primary' : 'secondary'}
          needs="PRINTING_OPERATE"
          ask={{
            title: 'Resend this file?',
            button: printAgain ? `Send ${letters} again` : `Send ${letters}`,
            warning: printAgain,
          }}
          run={(_, key) => mutate(Resend, { id, key, printAgain }).then(() => 'File queued to be sent.')}
        >
          <p>
            {printAgain
              ? 'If the printer already has this file, everyone in it gets their letter twice.'
              : 'The printer does not have this file, so nobody gets a letter twice.'}
          </p>
        </Action>
      )}
    </>
  );
}

export function FilePage(): ReactNode {
  const live = useLive(File, { id: useId() }, { on: [FileChanged] });
  return (
    <Loaded live={live}>
      {({ exportFile: file }) =>
        !file ? (
          <NotFound noun="file" />
        ) : (
          <Page
            title={file.name}
            parent={{ to: '/files', label: 'Print files' }}
            status={<Status of={file.status} />}
            actions={<FileActions {...file} />}
          >
            {file.status === 'UNCERTAIN' && (
              <Callout>
                <strong>The printer may or may not have this file.</strong> Docket will not send it again by itself. Ask
                the printer, then mark it as delivered or resend it.
              </Callout>
            )}
            {file.status === 'FAILED' && (
              <Callout tone="bad">
                <strong>Docket has stopped trying.</strong> {file.lastError}
              </Callout>
            )}
            <Columns>
              <Panel title="Details">
                <Facts
                  of={{
                    Contents: <Link to={`/letters?file=${file.id}`}>{count(file.rowCount, 'letter')}</Link>,
                    Export: (
                      <Link to={`/exports/${file.exportJob.id}`}>
                        <Time at={file.exportJob.createdAt} />
                      </Link>
                    ),
                    Template: (
                      <Link to={`${templatePath(file.templateName, 'versions')}?version=${file.templateVersion}`}>
                        {file.templateName}, version {file.templateVersion}
                      </Link>
                    ),
                    Delivered: <Time at={file.sentAt} />,
                    'Next attempt': file.nextAttemptAt !== null && <Age at={file.nextAttemptAt} upcoming />,
                    Reported: file.reported ? 'Yes' : 'No',
                    Size: file.sizeBytes && count(file.sizeBytes, 'byte'),
                    'SHA-256': file.sha256 && <code>{file.sha256}</code>,
                  }}
                />
              </Panel>
              <Attempts of={file.attempts} />
            </Columns>
          </Page>
        )
      }
    </Loaded>
  );
}
