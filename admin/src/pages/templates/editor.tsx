import { useRef, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { FieldGrid, Input, Select, TextArea } from '../../components/fields';
import { Tabs, useId } from '../../components/filters';
import { Form, type Values } from '../../components/form';
import { Callout, Code, Columns, Empty, Loaded, NotFound, Page, Panel } from '../../components/layout';
import { graphql } from '../../generated';
import type { PreviewQuery, TemplateInput, VersionFragment } from '../../generated/graphql';
import { templatePath, TemplatesChanged } from './templates';

graphql(`fragment Version on Template { name version content header separator savedAt savedBy }`);

const Template = graphql(`query Template($name: String!) { template(name: $name) { ...Version } }`);
const Vocabulary = graphql(`query Vocabulary { templateVocabulary { fields filters } }`);

const Preview = graphql(`
  query Preview($input: TemplateInput!) { templatePreview(input: $input) { text holdReason problems { field line column message } } }
`);

const Save = graphql(`
  mutation SaveTemplate($name: String!, $input: TemplateInput!, $expectedVersion: Int) {
    templateSave(name: $name, input: $input, expectedVersion: $expectedVersion) { template { version } userErrors { ...Problem } }
  }
`);

const TYPING_MS = 200;
const STARTER = '{{ sampleUnitRef }}:{{ contact.surname }}';
const SEPARATORS = { '': 'Work it out', ':': 'Colon', ',': 'Comma', '|': 'Bar', ';': 'Semicolon', '\t': 'Tab' };
const PARENT = { to: '/templates', label: 'Templates' };

type Outcome = PreviewQuery['templatePreview'];

const draftOf = ({ raw }: Values): TemplateInput => ({ content: raw('content'), header: raw('header') || null, separator: raw('separator') || null });

function PreviewResult({ text, holdReason, problems, content }: Outcome & { content: string }): ReactNode {
  if (text !== null) return <Code>{text}</Code>;
  if (holdReason) return <Callout>The sample letter would be held: {holdReason}</Callout>;
  const { line, column } = problems[0] ?? {};
  const source = line ? content.split('\n')[line - 1] : undefined;
  if (source === undefined || !column) return <Empty>Put the template right to see a preview.</Empty>;
  return (
    <pre className="code">
      {source.slice(0, column - 1)}
      <mark>{source.slice(column - 1) || ' '}</mark>
    </pre>
  );
}

function VocabularyPanel(): ReactNode {
  const live = useLive(Vocabulary, {});
  const words = (names: string[]): ReactNode => <p className="words">{names.map((name) => <code key={name}>{name}</code>)}</p>;
  return (
    <Panel title="What a template can use">
      <Loaded live={live}>
        {({ templateVocabulary: { fields, filters } }) => (
          <div className="prose"><h3>Fields</h3>{words(fields)}<h3>Filters</h3>{words(filters)}</div>
        )}
      </Loaded>
    </Panel>
  );
}

function Editor({ template }: { template?: VersionFragment }): ReactNode {
  const navigate = useNavigate();
  const [opened] = useState(template);
  const [baseVersion, setBaseVersion] = useState(opened?.version ?? 0);
  const [draft, setDraft] = useState<TemplateInput>({ content: opened?.content ?? STARTER, header: opened?.header, separator: opened?.separator });
  const typing = useRef<number>(undefined);
  const preview = useLive(Preview, { input: draft }, { keepLast: true });
  const problems = preview.data?.templatePreview.problems.map(({ field, message }) => ({ field: [field], message }));

  function onEdit(values: Values): void {
    clearTimeout(typing.current);
    typing.current = window.setTimeout(() => setDraft(draftOf(values)), TYPING_MS);
  }

  async function save(values: Values): Promise<string> {
    const name = opened?.name ?? values.text('name');
    const version = (await mutate(Save, { name, input: draftOf(values), expectedVersion: baseVersion })).template?.version ?? 0;
    setBaseVersion(version);
    if (!opened) await navigate(templatePath(name));
    return `Saved as version ${version}. The next export will use it.`;
  }

  const separators = Object.entries({ ...(opened && { [opened.separator]: opened.separator }), ...SEPARATORS });
  return (
    <>
      {template && template.version > baseVersion && (
        <Callout>{template.savedBy} has saved version {template.version}. Copy your changes, then reload to start from it.</Callout>
      )}
      <Columns>
        <Panel title="Edit">
          <Form button="Save template" needs="TEMPLATES_WRITE" submit={save} onEdit={onEdit}>
            {!opened && <Input name="name" label="Name" />}
            <TextArea name="content" label="Template" hint="Nunjucks that renders one letter as one line." className="mono" rows={14} spellCheck={false} initial={opened?.content ?? STARTER} problems={problems} />
            <FieldGrid>
              <Input name="header" label="Header line (optional)" initial={opened?.header} problems={problems} />
              <Select name="separator" label="Separator" initial={opened?.separator} options={separators} problems={problems} />
            </FieldGrid>
          </Form>
        </Panel>
        <div>
          <Panel title="Preview, with an invented letter">
            <Loaded live={preview}>{({ templatePreview }) => <PreviewResult {...templatePreview} content={draft.content} />}</Loaded>
          </Panel>
          <VocabularyPanel />
        </div>
      </Columns>
    </>
  );
}

/** The heading and tabs around one template's pages. */
export function TemplateFrame({ children }: { children: (template: VersionFragment) => ReactNode }): ReactNode {
  const name = useId();
  const live = useLive(Template, { name }, { on: [TemplatesChanged] });
  return (
    <Loaded live={live}>
      {({ template }) =>
        !template ? <NotFound noun="template" /> : (
          <Page title={name} parent={PARENT} status={<span className="quiet">Version {template.version}</span>}>
            <Tabs label="Template" of={{ Editor: templatePath(name), Versions: templatePath(name, 'versions') }} />
            {children(template)}
          </Page>
        )
      }
    </Loaded>
  );
}

export const TemplatePage = (): ReactNode => <TemplateFrame>{(template) => <Editor template={template} />}</TemplateFrame>;

export const NewTemplatePage = (): ReactNode => <Page title="New template" parent={PARENT}><Editor /></Page>;
