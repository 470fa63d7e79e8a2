import { createContext, useEffect, useRef, useState, type ReactNode, type SubmitEvent } from 'react';
import { problemsOf, type Problem } from '../api/request';
import { useMay } from '../api/session';
import type { Permission } from '../generated/graphql';
import { Buttons } from './layout';
import { notify } from './notices';

export const ProblemsContext = createContext<Problem[]>([]);

/** A control is named after the input that it fills, such as `contact.surname`. */
export const controlOf = ({ field }: Problem): string =>
  (field ?? []).filter((part, index) => index > 0 || part !== 'input').join('.');

/** What was typed into a form. */
export class Values {
  constructor(private readonly data = new FormData()) {}

  static of = (form: HTMLFormElement): Values => new Values(new FormData(form));

  /** Exactly as typed. */
  raw = (name: string): string => String(this.data.get(name) ?? '');
  text = (name: string): string => this.raw(name).trim();
  optional = (name: string): string | null => this.text(name) || null;
  file = (name: string): File => this.data.get(name) as File;
  checked = (name: string): boolean => this.data.has(name);
  list = <Item extends string>(name: string): Item[] => this.data.getAll(name) as Item[];
}

/** Carries out a change. Text that it returns is shown as a notice. */
export type Submit = (values: Values) => Promise<unknown>;

export const NOT_ALLOWED = 'Your role does not allow this';

function ErrorSummary({ problems }: { problems: Problem[] }): ReactNode {
  const summary = useRef<HTMLDivElement>(null);
  useEffect(() => summary.current?.focus(), [problems]);

  function focusOn(name: string): void {
    summary.current
      ?.closest('form')
      ?.querySelector<HTMLElement>(`[name="${CSS.escape(name)}"]`)
      ?.focus();
  }

  return (
    <div className="govuk-error-summary" ref={summary} tabIndex={-1}>
      <div role="alert">
        <h2 className="govuk-error-summary__title">There is a problem</h2>
        <ul className="govuk-list govuk-error-summary__list">
          {problems.map((problem, index) => (
            <li key={index}>
              {controlOf(problem) ? (
                <a
                  href={`#${controlOf(problem)}`}
                  onClick={(event) => {
                    event.preventDefault();
                    focusOn(controlOf(problem));
                  }}
                >
                  {problem.message}
                </a>
              ) : (
                problem.message
              )}
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}

interface FormProps {
  button: string;
  submit: Submit;
  needs?: Permission;
  warning?: boolean;
  otherButtons?: ReactNode;
  onEdit?: (values: Values) => void;
  children?: ReactNode;
}

export function Form({ button, submit, needs, warning, otherButtons, onEdit, children }: FormProps): ReactNode {
  const allowed = useMay()(needs);
  const [problems, setProblems] = useState<Problem[]>([]);
  const [busy, setBusy] = useState(false);

  async function onSubmit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    event.stopPropagation();
    if (busy) return;
    setBusy(true);
    try {
      const outcome = await submit(Values.of(event.currentTarget));
      if (typeof outcome === 'string') notify(outcome);
      setProblems([]);
    } catch (error) {
      setProblems(problemsOf(error));
    }
    setBusy(false);
  }

  return (
    <form
      className="form"
      noValidate
      onSubmit={onSubmit}
      onChange={({ currentTarget }) => onEdit?.(Values.of(currentTarget))}
    >
      {problems.length > 0 && <ErrorSummary problems={problems} />}
      <ProblemsContext value={problems}>{children}</ProblemsContext>
      <Buttons>
        <button
          className={`govuk-button ${warning ? 'govuk-button--warning' : ''}`}
          disabled={!allowed}
          aria-busy={busy}
        >
          {button}
        </button>
        {otherButtons}
        {!allowed && <span className="quiet">{NOT_ALLOWED}.</span>}
      </Buttons>
    </form>
  );
}
