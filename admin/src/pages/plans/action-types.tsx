import { useState, type ReactNode } from 'react';
import { mutate, Refused } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Checkbox, Input, Select, Suggestions } from '../../components/fields';
import type { Values } from '../../components/form';
import { Loaded, Note, Page, Panel } from '../../components/layout';
import { readRows, Repeater } from '../../components/repeater';
import { Table } from '../../components/table';
import { graphql } from '../../generated';
import type { ActionHandler, ActionTypeInput, ActionTypesQuery } from '../../generated/graphql';
import { OverviewChanged } from '../overview/concerns';

export const ActionTypes = graphql(`
  query ActionTypes {
    actionTypes {
      name
      description
      handler
      canCancel
      responseRequired
      renewsAccessCode
      notifyTemplateId
      placeholders {
        name
        field
        fallback
      }
    }
    placeholderFields
    templateMappings {
      actionType
      template {
        name
      }
    }
  }
`);

const Save = graphql(`
  mutation SaveActionType($name: String!, $input: ActionTypeInput!) {
    actionTypeSave(name: $name, input: $input) {
      userErrors {
        ...Problem
      }
    }
  }
`);

type ActionType = ActionTypesQuery['actionTypes'][number];

const HANDLERS: Record<ActionHandler, string> = { PRINTER: 'Letter', NOTIFY: 'E-mail', FIELD: 'Field visit' };

function inputOf(values: Values): ActionTypeInput {
  const { text, optional, checked } = values;
  const email = {
    notifyTemplateId: optional('notifyTemplateId'),
    placeholders: readRows(values, 'placeholders', (row) => ({
      name: text(`${row}name`),
      field: text(`${row}field`),
      fallback: values.raw(`${row}fallback`) || null,
    })),
  };
  return {
    description: text('description'),
    handler: text('handler') as ActionHandler,
    canCancel: checked('canCancel'),
    responseRequired: checked('responseRequired'),
    renewsAccessCode: checked('renewsAccessCode'),
    ...(text('handler') === 'NOTIFY' && email),
  };
}

function TypeFields({ type, fields }: { type?: ActionType; fields: string[] }): ReactNode {
  const [handler, setHandler] = useState<string>(type?.handler ?? 'PRINTER');
  return (
    <>
      {!type && <Input name="name" label="Name" hint="A short code, such as REMINDER1." />}
      <Input name="description" label="Description" initial={type?.description} />
      <Select
        name="handler"
        label="Goes as"
        options={Object.entries(HANDLERS)}
        initial={handler}
        onChange={({ target }) => setHandler(target.value)}
      />
      {handler === 'NOTIFY' && (
        <>
          <Input
            name="notifyTemplateId"
            label="Notify template id"
            hint="Its e-mails are held until it has one."
            initial={type?.notifyTemplateId}
          />
          <Suggestions id="placeholder-fields" of={fields} />
          <Repeater
            name="placeholders"
            legend="Placeholders"
            noun="placeholder"
            hint="With no fallback, a case that lacks the field has its e-mail held."
            initial={type?.placeholders ?? []}
          >
            {(row, placeholder) => (
              <>
                <Input name={`${row}name`} label="Placeholder" initial={placeholder?.name} />
                <Input name={`${row}field`} label="Case field" list="placeholder-fields" initial={placeholder?.field} />
                <Input name={`${row}fallback`} label="Fallback" initial={placeholder?.fallback} />
              </>
            )}
          </Repeater>
        </>
      )}
      <Checkbox
        name="responseRequired"
        label="Wait for its handler to respond"
        defaultChecked={type?.responseRequired}
      />
      <Checkbox name="canCancel" label="Send its handler a cancel over AMQP" defaultChecked={type?.canCancel} />
      <Checkbox
        name="renewsAccessCode"
        label="First ask the case service for a new access code"
        defaultChecked={type?.renewsAccessCode}
      />
    </>
  );
}

function EditType({ type, known }: { type?: ActionType; known: ActionTypesQuery }): ReactNode {
  async function save(values: Values): Promise<string> {
    const name = type?.name ?? values.text('name');
    if (!type && known.actionTypes.some((other) => other.name === name)) {
      throw new Refused([{ field: ['name'], message: 'There is already an action type with this name' }]);
    }
    await mutate(Save, { name, input: inputOf(values) });
    return 'Action type saved.';
  }
  return (
    <Action
      label={type ? 'Edit' : 'New action type'}
      subject={type?.name}
      look={type ? 'secondary' : 'primary'}
      needs="PLANS_WRITE"
      ask={{ title: type?.name ?? 'New action type', button: 'Save action type' }}
      run={save}
    >
      <TypeFields type={type} fields={known.placeholderFields} />
    </Action>
  );
}

function templateOf(
  { name, handler, notifyTemplateId }: ActionType,
  { templateMappings }: ActionTypesQuery,
): ReactNode {
  if (handler === 'FIELD') return null;
  const template =
    handler === 'NOTIFY'
      ? notifyTemplateId
      : templateMappings.find(({ actionType }) => actionType === name)?.template.name;
  return template ? <code>{template}</code> : <Note>None yet</Note>;
}

export function ActionTypesPage(): ReactNode {
  const live = useLive(ActionTypes, {}, { on: [OverviewChanged], restMs: 5000 });
  return (
    <Page
      title="Action types"
      intro="The kinds of contact that a rule can make."
      actions={live.data && <EditType known={live.data} />}
    >
      <Panel>
        <Loaded live={live}>
          {(known) => (
            <Table
              rows={known.actionTypes}
              empty="There are no action types."
              columns={[
                { name: 'Name', cell: ({ name }) => <strong>{name}</strong> },
                { name: 'Description', cell: ({ description }) => description },
                { name: 'Goes as', cell: ({ handler }) => HANDLERS[handler] },
                { name: 'Template', cell: (type) => templateOf(type, known) },
                { name: 'Actions', kind: 'actions', cell: (type) => <EditType type={type} known={known} /> },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
