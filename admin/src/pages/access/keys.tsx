import { useState, type ReactNode } from 'react';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Choices, Input } from '../../components/fields';
import { useFilter } from '../../components/filters';
import type { Values } from '../../components/form';
import { Callout, Code, Loaded, Note, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { PagedTable } from '../../components/table';
import { Time } from '../../components/time';
import { inWords } from '../../components/words';
import { graphql } from '../../generated';
import type { Permission } from '../../generated/graphql';
import { AuditChanged } from './audit';

const Keys = graphql(`
  query Keys($after: String) {
    apiKeys(after: $after) {
      nodes {
        id
        name
        permissions
        tables
        createdAt
        revokedAt
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
  }
`);

const Permissions = graphql(`
  query Permissions {
    permission: __type(name: "Permission") {
      enumValues {
        name
        description
      }
    }
  }
`);

const CreateKey = graphql(`
  mutation CreateKey($input: ApiKeyInput!) {
    apiKeyCreate(input: $input) {
      secret
      userErrors {
        ...Problem
      }
    }
  }
`);

const RevokeKey = graphql(`
  mutation RevokeKey($id: ID!) {
    apiKeyRevoke(id: $id) {
      userErrors {
        ...Problem
      }
    }
  }
`);

function KeyFields(): ReactNode {
  const permissions = useLive(Permissions, {});
  return (
    <>
      <Input name="name" label="Name" hint="Say what will use it. The audit log shows this name." />
      <Loaded live={permissions}>
        {({ permission }) => (
          <Choices
            type="checkbox"
            name="permissions"
            label="Permissions"
            options={(permission?.enumValues ?? []).map(({ name, description }) => [name, description ?? name])}
          />
        )}
      </Loaded>
      <Input name="tables" label="Record tables (optional)" hint="Separated by commas. Leave it empty to allow all." />
    </>
  );
}

export function KeysPage(): ReactNode {
  const keys = useLive(Keys, { after: useFilter('after') }, { on: [AuditChanged] });
  const [secret, setSecret] = useState<string | null>();

  async function create(values: Values): Promise<string> {
    const tables = values.text('tables').match(/[^\s,]+/g);
    const created = await mutate(CreateKey, {
      input: { name: values.text('name'), permissions: values.list<Permission>('permissions'), tables },
    });
    setSecret(created.secret);
    return 'Key created. Copy it from the top of the page.';
  }

  return (
    <Page
      title="API keys"
      intro="Keys let front ends and scripts call Docket, each with only the permissions it needs."
      actions={
        <Action
          label="New key"
          look="primary"
          needs="KEYS_MANAGE"
          ask={{ title: 'New API key', button: 'Create key' }}
          run={create}
        >
          <KeyFields />
        </Action>
      }
    >
      {secret && (
        <Callout tone="good">
          <strong>Copy the new key now.</strong> It cannot be shown again.
          <Code>{secret}</Code>
        </Callout>
      )}
      <Panel>
        <Loaded live={keys}>
          {({ apiKeys }) => (
            <PagedTable
              page={apiKeys}
              noun="key"
              empty="No keys have been made yet."
              columns={[
                { name: 'Name', cell: ({ name }) => <strong>{name}</strong> },
                {
                  name: 'Permissions',
                  cell: ({ permissions, tables }) => (
                    <>
                      {permissions.map(inWords).join(', ')}
                      <Note>{tables && `Only in ${tables.join(', ')}`}</Note>
                    </>
                  ),
                },
                { name: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
                { name: 'Status', cell: ({ revokedAt }) => <Status of={revokedAt ? 'REVOKED' : 'ACTIVE'} /> },
                {
                  name: 'Actions',
                  kind: 'actions',
                  cell: ({ id, name, revokedAt }) =>
                    !revokedAt && (
                      <Action
                        label="Revoke"
                        subject={name}
                        ask={{ title: `Revoke “${name}”?`, button: 'Revoke 1 key', warning: true }}
                        run={() => mutate(RevokeKey, { id }).then(() => 'Key revoked.')}
                      >
                        <p>Whatever uses it is refused at once, and its subscriptions end. This cannot be undone.</p>
                      </Action>
                    ),
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
