import { use, useId, type ComponentProps, type ReactNode } from 'react';
import type { Problem } from '../api/request';
import { controlOf, ProblemsContext } from './form';

interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
  /** Shown in place of the form's own, such as those of a live preview. */
  problems?: Problem[];
}

interface ControlProps {
  id: string;
  name: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

function useMessages({ name, problems }: Labelled): string[] {
  const submitted = use(ProblemsContext);
  return (problems ?? submitted).filter((problem) => controlOf(problem) === name).map(({ message }) => message);
}

function Help({ id, hint, messages }: { id: string; hint: ReactNode; messages: string[] }): ReactNode {
  return (
    <div id={id}>
      {hint && <div className="govuk-hint">{hint}</div>}
      {messages.map((message) => (
        <p key={message} className="govuk-error-message">
          <span className="govuk-visually-hidden">Error:</span> {message}
        </p>
      ))}
    </div>
  );
}

const groupClass = (messages: string[]): string =>
  messages.length > 0 ? 'govuk-form-group govuk-form-group--error' : 'govuk-form-group';

function Field({ children, ...field }: Labelled & { children: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  const messages = useMessages(field);
  return (
    <div className={groupClass(messages)}>
      <label className="govuk-label" htmlFor={id}>
        {field.label}
      </label>
      <Help id={`${id}-help`} hint={field.hint} messages={messages} />
      {children({ id, name: field.name, 'aria-describedby': `${id}-help`, 'aria-invalid': messages.length > 0 })}
    </div>
  );
}

type Props<Tag extends 'input' | 'textarea' | 'select'> = Labelled &
  Omit<ComponentProps<Tag>, 'defaultValue'> & { initial?: string | number | null };

export function Input({ name, label, hint, problems, initial, ...input }: Props<'input'>): ReactNode {
  return (
    <Field {...{ name, label, hint, problems }}>
      {(control) => (
        <input className="govuk-input" autoComplete="off" defaultValue={initial ?? undefined} {...control} {...input} />
      )}
    </Field>
  );
}

export function TextArea({
  name,
  label,
  hint,
  problems,
  initial,
  className = '',
  ...area
}: Props<'textarea'>): ReactNode {
  return (
    <Field {...{ name, label, hint, problems }}>
      {(control) => (
        <textarea
          className={`govuk-textarea ${className}`}
          rows={3}
          defaultValue={initial ?? undefined}
          {...control}
          {...area}
        />
      )}
    </Field>
  );
}

/** Options are values, or pairs of value and label. */
type Options = readonly (string | readonly [string, string])[];
const pairs = (options: Options): (readonly [string, string])[] =>
  options.map((option) => (typeof option === 'string' ? [option, option] : option));

export function Select({
  name,
  label,
  hint,
  problems,
  initial,
  options,
  ...select
}: Props<'select'> & { options: Options }): ReactNode {
  return (
    <Field {...{ name, label, hint, problems }}>
      {(control) => (
        <select className="govuk-select" defaultValue={initial ?? undefined} {...control} {...select}>
          {pairs(options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, ...input }: { label: ReactNode } & ComponentProps<'input'>): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...input} />
      <span>{label}</span>
    </label>
  );
}

export function Choices({
  options,
  type,
  ...field
}: Labelled & { options: Options; type: 'checkbox' | 'radio' }): ReactNode {
  const id = useId();
  const messages = useMessages(field);
  return (
    <div className={groupClass(messages)}>
      <fieldset className="govuk-fieldset" aria-describedby={id}>
        <legend className="govuk-label">{field.label}</legend>
        <Help id={id} hint={field.hint} messages={messages} />
        {pairs(options).map(([value, text]) => (
          <Checkbox key={value} type={type} name={field.name} value={value} label={text} />
        ))}
      </fieldset>
    </div>
  );
}

export const FieldGrid = ({ children }: { children: ReactNode }): ReactNode => (
  <div className="field-grid">{children}</div>
);

/** Suggestions for the inputs whose `list` is this id. */
export function Suggestions({ id, of }: { id: string; of: string[] }): ReactNode {
  return (
    <datalist id={id}>
      {[...new Set(of)].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}
