import { use, useState, type ReactNode } from 'react';
import { NavLink } from 'react-router';
import { useMay } from '../api/session';
import type { Permission } from '../generated/graphql';
import { ConcernsContext } from '../pages/overview/concerns';

const SECTIONS: Record<string, [label: string, path: string, needs: Permission][]> = {
  Printing: [
    ['Exports', '/exports', 'PRINTING_READ'],
    ['Print files', '/files', 'PRINTING_READ'],
    ['Letters', '/letters', 'PRINTING_READ'],
    ['Templates', '/templates', 'PRINTING_READ'],
  ],
  Chasing: [
    ['Plans', '/plans', 'PLANS_READ'],
    ['Actions', '/actions', 'PLANS_READ'],
    ['Action types', '/action-types', 'PLANS_READ'],
    ['Management report', '/management-report', 'PLANS_READ'],
  ],
  Filing: [
    ['Reports', '/reports', 'REPORTS_READ'],
    ['E-mails', '/messages', 'MESSAGES_READ'],
  ],
  Data: [
    ['Saved records', '/records', 'RETENTION_READ'],
    ['Retention', '/retention', 'RETENTION_READ'],
    ['Personal data', '/personal-data', 'PERSONAL_DATA_ERASE'],
  ],
  Service: [
    ['Schedules', '/schedules', 'OPERATIONS_READ'],
    ['API keys', '/keys', 'KEYS_MANAGE'],
    ['Audit log', '/audit', 'AUDIT_READ'],
  ],
};

export function Navigation(): ReactNode {
  const may = useMay();
  const concerns = use(ConcernsContext).data?.concerns.length;
  const [open, setOpen] = useState(false);
  return (
    <nav className="navigation" aria-label="Console">
      <button className="navigation__toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
        Menu
      </button>
      <div className="navigation__links">
        <NavLink to="/" end>
          Overview
          {Boolean(concerns) && (
            <span className="badge">
              {concerns} <span className="govuk-visually-hidden">needing attention</span>
            </span>
          )}
        </NavLink>
        {Object.entries(SECTIONS).map(([section, links]) => (
          <div key={section} role="group" aria-label={section}>
            <p aria-hidden>{section}</p>
            {links
              .filter(([, , needs]) => may(needs))
              .map(([label, path]) => (
                <NavLink key={path} to={path}>
                  {label}
                </NavLink>
              ))}
          </div>
        ))}
        <a href="/admin/graphiql">GraphiQL</a>
      </div>
    </nav>
  );
}
