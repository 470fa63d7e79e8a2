import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { Live } from '../api/use-live';
import { None } from './time';

interface PageProps {
  title: string;
  /** The list that this page belongs to. */
  parent?: { to: string; label: string };
  status?: ReactNode;
  intro?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, parent, status, intro, actions, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} – Docket`}</title>
      <div className="page-head">
        <div>
          {parent && (
            <Link className="govuk-back-link" to={parent.to}>
              {parent.label}
            </Link>
          )}
          <div className="page-head__title">
            <h1>{title}</h1>
            {status}
          </div>
          {intro && <p className="quiet">{intro}</p>}
        </div>
        {actions && <Buttons>{actions}</Buttons>}
      </div>
      {children}
    </>
  );
}

export function Panel(props: { title?: string; actions?: ReactNode; children: ReactNode }): ReactNode {
  const { title, actions, children } = props;
  return (
    <section className="panel">
      {title && (
        <div className="panel__head">
          <h2>{title}</h2>
          {actions && <Buttons>{actions}</Buttons>}
        </div>
      )}
      {children}
    </section>
  );
}

type Wrapper = (props: { children: ReactNode }) => ReactNode;

export const Buttons: Wrapper = ({ children }) => <div className="buttons">{children}</div>;
export const Columns: Wrapper = ({ children }) => <div className="columns">{children}</div>;
export const Empty: Wrapper = ({ children }) => <p className="empty">{children}</p>;
/** A second, quieter line in a cell. */
export const Note: Wrapper = ({ children }) => (children ? <span className="note">{children}</span> : null);

export function Callout({
  tone = 'warning',
  children,
}: {
  tone?: 'warning' | 'bad' | 'good';
  children: ReactNode;
}): ReactNode {
  return <div className={`callout callout--${tone}`}>{children}</div>;
}

/** Names and values. One whose value is `false` is left out. */
export function Facts({ of, wide }: { of: Record<string, ReactNode>; wide?: boolean }): ReactNode {
  return (
    <dl className={wide ? 'facts facts--wide' : 'facts'}>
      {Object.entries(of).map(
        ([name, value]) =>
          value !== false && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value ?? <None />}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

export function Figures({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="figures">
      {Object.entries(of).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export const Code = ({ children }: { children: string }): ReactNode => <pre className="code">{children}</pre>;

/** By path alone, since the session's cookie belongs to whichever host name the console was opened with. */
export function Download({ url, children }: { url: string; children: string }): ReactNode {
  return (
    <a className="govuk-button govuk-button--secondary" href={new URL(url, location.href).pathname} download>
      {children}
    </a>
  );
}

/** Shows an answer once it has come, and says so while it is loading or out of date. */
export function Loaded<Data>({ live, children }: { live: Live<Data>; children: (data: Data) => ReactNode }): ReactNode {
  const { data, error } = live;
  return (
    <>
      {error && (
        <div className="callout callout--bad" role="alert">
          <strong>{data ? 'This may be out of date.' : 'This could not be loaded.'}</strong> {error.message}
          {error.mayPass && ' Trying again…'}
        </div>
      )}
      {data ? children(data) : !error && <p className="empty loading">Loading…</p>}
    </>
  );
}

export function NotFound({ noun = 'page' }: { noun?: string }): ReactNode {
  return (
    <Page title="Not found" parent={{ to: '/', label: 'Overview' }}>
      <Panel>
        <Empty>There is no such {noun}. Check the address, or search for it.</Empty>
      </Panel>
    </Page>
  );
}
