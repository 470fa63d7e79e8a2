import { useRef, useState, type ReactNode } from 'react';
import type { Values } from './form';

interface RepeaterProps<Item> {
  name: string;
  legend: string;
  noun: string;
  hint: string;
  initial: Item[];
  /** One row's fields. Their names must start with the prefix. */
  children: (prefix: string, item?: Item) => ReactNode;
}

/** Reads each of a repeater's rows. */
export const readRows = <Row,>(values: Values, name: string, read: (prefix: string) => Row): Row[] =>
  values.list(name).map((_, index) => read(`${name}.${index}.`));

/** A list of like fields, with rows that can be added and removed. */
export function Repeater<Item>({ name, legend, noun, hint, initial, children }: RepeaterProps<Item>): ReactNode {
  const [rows, setRows] = useState<{ key: number; item?: Item }[]>(initial.map((item, key) => ({ key, item })));
  const adder = useRef<HTMLButtonElement>(null);

  function remove(index: number): void {
    setRows(rows.toSpliced(index, 1));
    adder.current?.focus();
  }

  return (
    <fieldset className="govuk-fieldset govuk-form-group">
      <legend className="govuk-label">{legend}</legend>
      <div className="govuk-hint">{hint}</div>
      {rows.map(({ key, item }, index) => (
        <div key={key} className="repeated" role="group" aria-label={`${noun} ${index + 1}`}>
          <input type="hidden" name={name} />
          {children(`${name}.${index}.`, item)}
          <button type="button" className="link-button" onClick={() => remove(index)}>
            Remove
          </button>
        </div>
      ))}
      <button
        ref={adder}
        type="button"
        className="govuk-button govuk-button--secondary"
        onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1 }])}
      >
        Add a {noun}
      </button>
    </fieldset>
  );
}
