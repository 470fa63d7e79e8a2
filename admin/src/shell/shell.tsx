import { Component, use, useEffect, useRef, type ReactNode } from 'react';
import { Link, useLocation, useNavigate } from 'react-router';
import { mutate } from '../api/request';
import { ViewerContext } from '../api/session';
import { Callout } from '../components/layout';
import { Notices, notify } from '../components/notices';
import { inWords } from '../components/words';
import { graphql } from '../generated';
import { ConcernsProvider } from '../pages/overview/concerns';
import { ConnectionBanner, LiveSwitch } from './live-status';
import logo from './logo.svg';
import { Navigation } from './navigation';
import { Pages } from './pages';

const SignOut = graphql(`
  mutation SignOut {
    staffSignOut {
      userErrors {
        ...Problem
      }
    }
  }
`);

export function Header({ children }: { children?: ReactNode }): ReactNode {
  return (
    <header className="govuk-generic-header header">
      <Link to="/" className="header__home">
        <img src={logo} alt="" width={26} height={26} /> Docket
      </Link>
      {children}
    </header>
  );
}

function SearchBox(): ReactNode {
  const navigate = useNavigate();
  return (
    <form
      role="search"
      className="header__search"
      onSubmit={(event) => {
        event.preventDefault();
        void navigate(
          `/search?${new URLSearchParams({ text: String(new FormData(event.currentTarget).get('text')) })}`,
        );
      }}
    >
      <input type="search" name="text" aria-label="Search" placeholder="Reference, company, action id or file name" />
      <button>Search</button>
    </form>
  );
}

function Account(): ReactNode {
  const { name, role } = use(ViewerContext);
  const signOut = (): unknown => mutate(SignOut).catch((error: Error) => notify(error.message, true));
  return (
    <div className="header__account">
      <span>
        {name} {role && <span className="header__role">{inWords(role)}</span>}
      </span>
      <button className="link-button" onClick={signOut}>
        Sign out
      </button>
    </div>
  );
}

/** A fault in one page leaves the rest of the console working. */
class FaultBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};
  static getDerivedStateFromError = (error: Error): { error: Error } => ({ error });

  render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <Callout tone="bad">This page failed: {error.message}. Try reloading it.</Callout>
    ) : (
      this.props.children
    );
  }
}

export function Shell({ timeZone }: { timeZone: string }): ReactNode {
  const { pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(pathname);

  useEffect(() => {
    if (shownPath.current === pathname) return;
    shownPath.current = pathname;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pathname]);

  return (
    <ConcernsProvider>
      <a href="#main" className="govuk-skip-link">
        Skip to main content
      </a>
      <Header>
        <SearchBox />
        <LiveSwitch />
        <Account />
      </Header>
      <div className="shell">
        <Navigation key={pathname} />
        <div className="shell__body">
          <main id="main" ref={main} tabIndex={-1}>
            <ConnectionBanner />
            <FaultBoundary key={pathname}>
              <Pages />
            </FaultBoundary>
            <Notices />
          </main>
          <footer className="quiet">Times are in the {timeZone} time zone.</footer>
        </div>
      </div>
    </ConcernsProvider>
  );
}
