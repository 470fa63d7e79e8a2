import type { Role } from '../app.js';
import type { Docket } from '../domain/docket.js';
import type { Installation } from '../local/installation.js';

type Row = [label: string, value: string | undefined];

/** What `docket start` prints once it is serving. Deployed, it holds no secret, since it ends up in logs. */
export async function banner(docket: Docket, { local, standIns }: Installation, roles: Role[]): Promise<string> {
  const { mode, server, reports, records } = docket.settings;
  const url = server.publicUrl;
  const servesApi = roles.includes('api');
  const signIn = local && servesApi ? await docket.access.sessions.createLink() : undefined;
  const command = process.env.npm_command ? 'npx docket' : 'docket';
  const off = docket.operations.outsideServices().filter(({ check }) => !check);
  const heldBack = standIns.filter(({ running }) => !running).map(({ name }) => name);

  const sections = [
    `Docket is ready at ${url} (${mode} mode, ${roles.join(' and ')})`,
    table([
      ['GraphQL', servesApi ? `${url}/graphql` : undefined],
      ['Filing site', servesApi && reports.site ? `${url}/` : undefined],
      ['Records REST', servesApi && records.port ? `port ${records.port}` : undefined],
      ['Console', servesApi ? `${url}/admin` : undefined],
      ['Sign in', signIn],
      ['', signIn && `(works once; \`${command} login\` prints another)`],
      ['Admin key', local && (local.adminKeyFile ?? 'DOCKET_ADMIN_KEY')],
      ['Data', local?.home.path],
    ]),
    table(
      standIns.filter(({ running }) => running).map(({ name, detail }) => [name, detail ?? '']),
      'Stand-ins, which reach nobody:',
    ),
    table(
      off.map(({ name, advice }) => [name, advice]),
      'Off until configured:',
    ),
    heldBack.length > 0 &&
      `No stand-in for ${heldBack.join(' or ')}, as this home is used with a real service. --stand-ins allows it.`,
  ];
  return `\n${sections.filter(Boolean).join('\n\n')}\n`;
}

function table(rows: Row[], heading?: string): string {
  const shown = rows.filter(([, value]) => value !== undefined);
  const width = Math.max(...shown.map(([label]) => label.length));
  const lines = shown.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`.trimEnd());
  return (heading && lines.length > 0 ? [heading, ...lines] : lines).join('\n');
}
