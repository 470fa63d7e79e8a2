import type { ReactNode } from 'react';
import { ViewerContext } from '../api/session';
import { useLive } from '../api/use-live';
import { Loaded } from '../components/layout';
import { setTimeZone } from '../components/time';
import { graphql } from '../generated';
import { SignInPage } from '../pages/access/sign-in';
import { Header, Shell } from './shell';

const Session = graphql(`
  query Session {
    viewer {
      name
      role
      permissions
    }
    installation {
      timeZone
      staffSignInUrl
    }
  }
`);

/** The end of a session closes its socket, and the next socket makes this ask again who is signed in. */
export function App(): ReactNode {
  const session = useLive(Session, {});
  if (session.data) setTimeZone(session.data.installation.timeZone);
  if (session.data?.viewer) {
    return (
      <ViewerContext value={session.data.viewer}>
        <Shell timeZone={session.data.installation.timeZone} />
      </ViewerContext>
    );
  }
  return (
    <>
      <Header />
      <main className="lone-page">
        <Loaded live={session}>{({ installation }) => <SignInPage url={installation.staffSignInUrl} />}</Loaded>
      </main>
    </>
  );
}
