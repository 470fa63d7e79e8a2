import { useState, type ReactNode } from 'react';
import { useLocation } from 'react-router';
import { useFilter } from './filters';
import { Buttons } from './layout';
import type { Column } from './table';
import { count } from './words';

export interface Selection {
  ids: string[];
  set: (ids: string[]) => void;
}

/** The ticked rows. Another page or filter starts with none. */
export function useSelection(): Selection {
  const { key } = useLocation();
  const [ticked, setTicked] = useState({ key, ids: [] as string[] });
  return { ids: ticked.key === key ? ticked.ids : [], set: (ids) => setTicked({ key, ids }) };
}

export function selectColumn<Row>(
  { ids, set }: Selection,
  describe: (row: Row) => [id: string, label: string],
): Column<Row> {
  return {
    name: 'Select',
    kind: 'select',
    cell(row) {
      const [id, label] = describe(row);
      return (
        <label className="check">
          <input
            type="checkbox"
            aria-label={`Select ${label}`}
            checked={ids.includes(id)}
            onChange={({ target }) => set(target.checked ? [...ids, id] : ids.filter((other) => other !== id))}
          />
        </label>
      );
    },
  };
}

interface BulkBarProps {
  selection: Selection;
  matching: number;
  noun: string;
  /** The list has a filter that the bulk action lacks, so "all that match" would take too many. */
  onlyTicked?: boolean;
  /** The most that the API changes in one call. */
  cap?: number;
  /** Given how many the actions will take: the ticked rows, or else all that match. */
  children: (size: number) => ReactNode;
}

export function BulkBar({ selection, matching, noun, onlyTicked, cap = 10_000, children }: BulkBarProps): ReactNode {
  const ticked = selection.ids.length;
  // Only the first page shows the newest row, beyond which a bulk action must not reach.
  const isLaterPage = useFilter('after') !== undefined;
  if (ticked === 0 && (matching === 0 || onlyTicked || isLaterPage)) return null;
  const all = matching > cap ? `The oldest ${count(cap, noun)}` : `All that match: ${count(matching, noun)}`;
  return (
    <div className="filters filters--bulk">
      <span>{ticked > 0 ? `${count(ticked, noun)} selected. The list is held still.` : all}</span>
      <Buttons>{children(ticked || Math.min(matching, cap))}</Buttons>
    </div>
  );
}
