/** For each regime after the first, the earliest start of a financial year that it covers. */
export const REGIME_STARTS = { 2: '2025-01-01', 3: '2025-04-01' } as const;

/** Which statutory questions a report answers. */
export type Regime = 1 | LaterRegime;
type LaterRegime = keyof typeof REGIME_STARTS;

export const LATER_REGIMES = Object.keys(REGIME_STARTS).map(Number) as LaterRegime[];
export const REGIMES: Regime[] = [1, ...LATER_REGIMES];

export interface Column {
  /** Counted from 1. */
  position: number;
  header: string;
  /** Written when there is no answer, in place of an empty cell. */
  unanswered?: string;
  /** Written on a long form of a regime that does not ask the question. */
  filler?: string;
}

interface Description {
  /** A noun phrase, as in "Enter the …"; for a yes or no, a statement. */
  label: string;
  /** How the form asks, if not by the label. */
  question?: string;
  hint?: string;
  /** Its place in the CSV export, if it has one. */
  column?: Column;
  /** Asked only if this earlier field was answered yes; otherwise the answer is discarded. */
  when?: string;
  /** The first regime that asks it. */
  regime?: Regime;
  optional?: boolean;
}

export type Unit = 'days' | 'percent' | 'pounds';

export type FieldDescription = Description &
  (
    | { kind: 'date' | 'yesNo' | 'declaration' }
    | { kind: 'number'; unit: Unit; max: number }
    | { kind: 'name'; maxLength: number }
    | { kind: 'text'; words: number }
    /** A yes or no, where yes needs text. Its value is the text, or null for no. */
    | { kind: 'conditional'; words: number; details: string }
  );

export type FieldKind = FieldDescription['kind'];

export interface SectionDescription {
  key: string;
  title: string;
  /** The default `when` and `regime` of its fields. */
  when?: string;
  regime?: Regime;
  fields: Record<string, FieldDescription>;
}

export type ValueOf<Kind extends FieldKind> = Kind extends 'number'
  ? number
  : Kind extends 'yesNo' | 'declaration'
    ? boolean
    : string;

export const CHARACTERS_PER_WORD = 7;

export const DAYS = { kind: 'number', unit: 'days', max: 3650 } as const;
export const PERCENT = { kind: 'number', unit: 'percent', max: 100 } as const;
export const POUNDS = { kind: 'number', unit: 'pounds', max: 1_000_000_000_000 } as const;
