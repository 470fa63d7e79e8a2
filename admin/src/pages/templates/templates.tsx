import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { Input, Select } from '../../components/fields';
import type { Values } from '../../components/form';
import { Buttons, Loaded, Page, Panel } from '../../components/layout';
import { Table } from '../../components/table';
import { Time } from '../../components/time';
import { graphql } from '../../generated';
import type { TemplatesQuery } from '../../generated/graphql';

const Templates = graphql(`
  query Templates {
    templates { name version savedAt savedBy }
    templateMappings { actionType fileNamePrefix template { name } }
  }
`);

export const TemplatesChanged = graphql(`subscription TemplatesChanged { templateChanged { resync } }`);

const SetMapping = graphql(`
  mutation SetMapping($actionType: String!, $input: TemplateMappingInput!) { templateMappingSet(actionType: $actionType, input: $input) { userErrors { ...Problem } } }
`);
const RemoveMapping = graphql(`mutation RemoveMapping($actionType: String!) { templateMappingRemove(actionType: $actionType) { userErrors { ...Problem } } }`);

export const templatePath = (name: string, view: 'edit' | 'versions' = 'edit'): string => `/templates/${view}/${encodeURIComponent(name)}`;

type Mapping = TemplatesQuery['templateMappings'][number];

function EditMapping({ mapping, templates }: { mapping?: Mapping; templates: { name: string }[] }): ReactNode {
  async function save({ text }: Values): Promise<string> {
    const input = { template: text('template'), fileNamePrefix: text('fileNamePrefix') };
    await mutate(SetMapping, { actionType: mapping?.actionType ?? text('actionType'), input });
    return 'Mapping saved.';
  }
  return (
    <Action
      label={mapping ? 'Edit' : 'New mapping'}
      subject={mapping?.actionType}
      needs="TEMPLATES_WRITE"
      ask={{ title: mapping ? `Mapping for ${mapping.actionType}` : 'New mapping', button: 'Save mapping' }}
      run={save}
    >
      {!mapping && <Input name="actionType" label="Action type" hint="Letters held for want of this mapping are released." />}
      <Select name="template" label="Template" initial={mapping?.template.name} options={templates.map(({ name }) => name)} />
      <Input name="fileNamePrefix" label="File name prefix" hint="Action types with the same prefix share a file." initial={mapping?.fileNamePrefix} />
    </Action>
  );
}

function Mappings({ templates, templateMappings }: TemplatesQuery): ReactNode {
  return (
    <Panel title="Mappings" actions={<EditMapping templates={templates} />}>
      <Table
        rows={templateMappings.map((mapping) => ({ id: mapping.actionType, ...mapping }))}
        empty="No action type has a template, so every letter will be held."
        columns={[
          { name: 'Action type', cell: ({ actionType }) => <strong>{actionType}</strong> },
          { name: 'Template', cell: ({ template }) => <Link to={templatePath(template.name)}>{template.name}</Link> },
          { name: 'File prefix', cell: ({ fileNamePrefix }) => <code>{fileNamePrefix}</code> },
          {
            name: 'Actions',
            kind: 'actions',
            cell: (mapping) => (
              <Buttons>
                <EditMapping mapping={mapping} templates={templates} />
                <Action
                  label="Remove"
                  subject={mapping.actionType}
                  needs="TEMPLATES_WRITE"
                  ask={{ title: `Remove the mapping for ${mapping.actionType}?`, button: 'Remove mapping', warning: true }}
                  run={() => mutate(RemoveMapping, { actionType: mapping.actionType }).then(() => 'Mapping removed.')}
                >
                  <p>Letters of this type will be held until it is mapped again.</p>
                </Action>
              </Buttons>
            ),
          },
        ]}
      />
    </Panel>
  );
}

export function TemplatesPage(): ReactNode {
  const live = useLive(Templates, {}, { on: [TemplatesChanged] });
  return (
    <Page
      title="Templates"
      intro="A template turns one letter into one line of a print file. A mapping says which template an action type uses."
      actions={<Link className="govuk-button" to="/templates/new">New template</Link>}
    >
      <Loaded live={live}>
        {(data) => (
          <>
            <Panel>
              <Table
                rows={data.templates}
                empty="There are no templates."
                columns={[
                  { name: 'Template', cell: ({ name }) => <Link to={templatePath(name)}>{name}</Link> },
                  { name: 'Version', cell: ({ name, version }) => <Link to={templatePath(name, 'versions')}>Version {version}</Link> },
                  { name: 'Saved', cell: ({ savedAt }) => <Time at={savedAt} /> },
                  { name: 'By', cell: ({ savedBy }) => savedBy },
                ]}
              />
            </Panel>
            <Mappings {...data} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
