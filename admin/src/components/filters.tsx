import type { ReactNode } from 'react';
import { Link, NavLink, useParams, useSearchParams } from 'react-router';
import { inWords } from './words';

/** A value from the URL's query string. */
export function useFilter<Value extends string = string>(name: string): Value | undefined {
  return (useSearchParams()[0].get(name) || undefined) as Value | undefined;
}

/** The `:id` in the URL's path. */
export const useId = (): string => useParams().id ?? '';

/** A new filter starts from the first page. */
function withFilter(params: URLSearchParams, name: string, value: string): URLSearchParams {
  const next = new URLSearchParams(params);
  next.delete('after');
  if (value) next.set(name, value);
  else next.delete(name);
  return next;
}

export const Filters = ({ children }: { children: ReactNode }): ReactNode => <div className="filters">{children}</div>;

export function ChoiceFilter({
  name,
  of,
  all = 'All',
}: {
  name: string;
  of: readonly string[];
  all?: string;
}): ReactNode {
  const [params] = useSearchParams();
  return (
    <div className="choices" role="group" aria-label={`Filter by ${name}`}>
      {['', ...of].map((value) => (
        <Link
          key={value}
          to={{ search: withFilter(params, name, value).toString() }}
          aria-current={(params.get(name) ?? '') === value}
        >
          {value ? inWords(value) : all}
        </Link>
      ))}
    </div>
  );
}

export function TextFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [params, setParams] = useSearchParams();
  const value = params.get(name) ?? '';
  return (
    <form
      className="text-filter"
      onSubmit={(event) => {
        event.preventDefault();
        setParams(withFilter(params, name, String(new FormData(event.currentTarget).get(name)).trim()));
      }}
    >
      <input
        key={value}
        className="govuk-input"
        name={name}
        defaultValue={value}
        aria-label={label}
        placeholder={label}
      />
      <button className="govuk-button govuk-button--secondary">Filter</button>
    </form>
  );
}

/** Sibling pages, by label and path. */
export function Tabs({ label, of }: { label: string; of: Record<string, string> }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {Object.entries(of).map(([name, to]) => (
        <NavLink key={to} to={to} end>
          {name}
        </NavLink>
      ))}
    </nav>
  );
}
