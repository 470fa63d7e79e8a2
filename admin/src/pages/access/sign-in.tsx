import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { useFilter } from '../../components/filters';
import { Callout, Code, Page, Panel } from '../../components/layout';

const FAILURES = new Map([
  ['link-expired', 'That sign-in link has been used already, or has expired.'],
  ['no-role', 'Your account has no role in Docket. Ask whoever manages staff accounts to give you one.'],
  ['failed', 'Sign-in did not finish. Try again; if it keeps failing, the server log has the cause.'],
]);

export function SignInPage({ url }: { url?: string | null }): ReactNode {
  const failure = FAILURES.get(useFilter('signIn') ?? '');
  const { pathname, search } = useLocation();
  const returnTo = `/admin${pathname}${failure ? '' : search}`;
  return (
    <Page title="Sign in">
      {failure && <Callout tone="bad">{failure}</Callout>}
      <Panel>
        <div className="prose">
          {url && (
            <p>
              <a className="govuk-button" href={`${url}?${new URLSearchParams({ returnTo })}`}>
                Sign in with your staff account
              </a>
            </p>
          )}
          <p>{url ? 'Or, for' : 'For'} a link that signs you in once as an admin, run this where Docket runs:</p>
          <Code>npx docket login</Code>
        </div>
      </Panel>
    </Page>
  );
}
