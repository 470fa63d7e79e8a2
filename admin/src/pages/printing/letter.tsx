import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate, Refused } from '../../api/request';
import { useLive } from '../../api/use-live';
import { FieldGrid, Input, TextArea } from '../../components/fields';
import { useId } from '../../components/filters';
import { Form, type Values } from '../../components/form';
import { Callout, Empty, Facts, Loaded, NotFound, Page, Panel } from '../../components/layout';
import { PersonalPanel } from '../../components/personal';
import { Status } from '../../components/status';
import { Time } from '../../components/time';
import { graphql } from '../../generated';
import { LetterActions } from './letter-actions';

const Letter = graphql(`
  query Letter($id: ID!) {
    printRequest(actionId: $id) {
      actionId
      reference
      actionType
      status
      holdReason
      receivedAt
      changedAt
      exportFile {
        id
        name
        status
      }
    }
  }
`);

const LetterFields = graphql(`
  query LetterFields($id: ID!) {
    printRequest(actionId: $id) {
      status
      fields {
        name
        value
      }
    }
  }
`);
const LetterChanged = graphql(`
  subscription LetterChanged($id: ID) {
    printRequestChanged(actionId: $id) {
      resync
    }
  }
`);

const Correct = graphql(`
  mutation CorrectLetter($id: ID!, $changes: [PrintRequestFieldInput!]!) {
    printRequestCorrect(actionId: $id, changes: $changes) {
      printRequest {
        holdReason
      }
      userErrors {
        ...Problem
      }
    }
  }
`);

type Fields = { name: string; value: string }[];

/** A text box hands back every kind of line break as \n. */
const asTyped = (value: string): string => value.replace(/\r\n?/g, '\n');

function Correction({ id, fields }: { id: string; fields: Fields }): ReactNode {
  // A live update must not replace what is being typed, so edits are measured from what this form last showed or saved.
  const [shown] = useState(() => new Map(fields.map(({ name, value }) => [name, value])));

  async function correct(values: Values): Promise<string> {
    const changes = fields
      .filter(({ name, value }) => values.raw(name) !== asTyped(shown.get(name) ?? value))
      .map(({ name }) => ({ name, value: values.raw(name) }));
    if (values.text('newName')) changes.push({ name: values.text('newName'), value: values.raw('newValue') });
    const holdReason = (await mutate(Correct, { id, changes })).printRequest?.holdReason;
    for (const { name, value } of changes) shown.set(name, value);
    if (holdReason) throw new Refused([{ message: `Saved, but the letter still cannot print: ${holdReason}` }]);
    return 'Letter corrected. The next export will take it.';
  }
  return (
    <Form button="Save and release" needs="PRINTING_OPERATE" submit={correct}>
      <FieldGrid>
        {fields.map(({ name, value }) => {
          const Control = /[\r\n]/.test(value) ? TextArea : Input;
          return <Control key={name} name={name} label={name} initial={value} />;
        })}
      </FieldGrid>
      <FieldGrid>
        <Input name="newName" label="Add a field (optional)" hint="Such as address.postcode" />
        <Input name="newValue" label="Its value" />
      </FieldGrid>
    </Form>
  );
}

function Contents({ id }: { id: string }): ReactNode {
  const live = useLive(LetterFields, { id }, { on: [LetterChanged] });
  return (
    <Loaded live={live}>
      {({ printRequest }) => {
        if (!printRequest?.fields) return <Empty>Its contents have been erased.</Empty>;
        if (printRequest.status === 'HELD') return <Correction id={id} fields={printRequest.fields} />;
        return <Facts of={Object.fromEntries(printRequest.fields.map(({ name, value }) => [name, value]))} />;
      }}
    </Loaded>
  );
}

export function LetterPage(): ReactNode {
  const id = useId();
  const live = useLive(Letter, { id }, { on: [LetterChanged] });
  return (
    <Loaded live={live}>
      {({ printRequest: letter }) =>
        !letter ? (
          <NotFound noun="letter" />
        ) : (
          <Page
            title={`Letter ${letter.reference}`}
            parent={{ to: '/letters', label: 'Letters' }}
            status={<Status of={letter.status} />}
            actions={
              ['HELD', 'WAITING'].includes(letter.status) && (
                <LetterActions which={{ actionIds: [id], status: letter.status, limit: 1 }} />
              )
            }
          >
            {letter.holdReason && (
              <Callout>
                <strong>This letter cannot print.</strong> {letter.holdReason}
              </Callout>
            )}
            <Panel title="Details">
              <Facts
                of={{
                  'Action type': <Link to="/templates">{letter.actionType}</Link>,
                  File: letter.exportFile !== null && (
                    <>
                      <Link to={`/files/${letter.exportFile.id}`}>{letter.exportFile.name}</Link>{' '}
                      <Status of={letter.exportFile.status} />
                    </>
                  ),
                  Received: <Time at={letter.receivedAt} />,
                  'Last changed': <Time at={letter.changedAt} />,
                  'Action id': <code>{letter.actionId}</code>,
                }}
              />
            </Panel>
            <PersonalPanel title="Contents">
              <Contents id={id} />
            </PersonalPanel>
          </Page>
        )
      }
    </Loaded>
  );
}
