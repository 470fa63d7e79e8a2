import { diffWordsWithSpace } from 'diff';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { useFilter } from '../../components/filters';
import { Columns, Empty, Loaded, Panel } from '../../components/layout';
import { PagedTable } from '../../components/table';
import { Time } from '../../components/time';
import { graphql } from '../../generated';
import type { VersionFragment } from '../../generated/graphql';
import { TemplateFrame } from './editor';
import { TemplatesChanged } from './templates';

const Versions = graphql(`
  query Versions($name: String!, $after: String) { templateVersions(name: $name, after: $after) { nodes { ...Version } totalCount pageInfo { ...Paging } } }
`);

const Restore = graphql(`
  mutation RestoreTemplate($name: String!, $version: Int!) { templateRestore(name: $name, version: $version) { userErrors { ...Problem } } }
`);

const asText = ({ separator, header, content }: VersionFragment): string =>
  `Separator: ${JSON.stringify(separator)}\nHeader: ${header ?? '(none)'}\n\n${content}`;

function Differences({ from, to }: { from: VersionFragment; to: VersionFragment }): ReactNode {
  return (
    <Panel title={from.version === to.version ? `Version ${to.version}` : `Changes from version ${from.version} to ${to.version}`}>
      <pre className="code">
        {diffWordsWithSpace(asText(from), asText(to)).map(({ value, added, removed }, index) => {
          const Part = added ? 'ins' : removed ? 'del' : 'span';
          return <Part key={index}>{value}</Part>;
        })}
      </pre>
    </Panel>
  );
}

function History({ current }: { current: VersionFragment }): ReactNode {
  const { name } = current;
  const [params] = useSearchParams();
  const live = useLive(Versions, { name, after: useFilter('after') }, { on: [TemplatesChanged] });
  const wanted = Number(params.get('version') ?? Math.max(current.version - 1, 1));
  const showing = (version: number): string => `?${new URLSearchParams({ ...Object.fromEntries(params), version: String(version) })}`;
  return (
    <Loaded live={live}>
      {({ templateVersions: page }) => {
        const chosen = page.nodes.find(({ version }) => version === wanted);
        return (
          <Columns>
            <Panel title="Versions">
              <PagedTable
                page={{ ...page, nodes: page.nodes.map((node) => ({ id: node.version, ...node })) }}
                noun="version"
                empty="There are no older versions."
                columns={[
                  { name: 'Version', cell: ({ version }) => <Link to={showing(version)} aria-current={version === wanted}>Version {version}</Link> },
                  { name: 'Saved', cell: ({ savedAt }) => <Time at={savedAt} /> },
                  { name: 'By', cell: ({ savedBy }) => savedBy },
                  {
                    name: 'Actions',
                    kind: 'actions',
                    cell: ({ version }) =>
                      version !== current.version && (
                        <Action
                          label="Restore"
                          subject={`version ${version}`}
                          needs="TEMPLATES_WRITE"
                          ask={{ title: `Restore version ${version}?`, button: `Restore version ${version}` }}
                          run={() => mutate(Restore, { name, version }).then(() => `Version ${version} restored.`)}
                        >
                          <p>It is saved as a new version, which the next export will use.</p>
                        </Action>
                      ),
                  },
                ]}
              />
            </Panel>
            {chosen ? <Differences from={chosen} to={current} /> : <Panel><Empty>Choose a version to compare with the current one.</Empty></Panel>}
          </Columns>
        );
      }}
    </Loaded>
  );
}

export const VersionsPage = (): ReactNode => <TemplateFrame>{(template) => <History current={template} />}</TemplateFrame>;
