export const TIMELINE_KINDS = ['CASE', 'ACTION', 'LETTER', 'FILE', 'EMAIL', 'RECEIPT', 'FILING'] as const;

export interface TimelineEntry {
  at: Date;
  kind: (typeof TIMELINE_KINDS)[number];
  /** Holds no personal data. */
  summary: string;
  actionId?: string;
  /** Of the export file, message or report that the entry is about. */
  subjectId?: string;
}

/** An entry as it is written. One with no time has not happened, and is left out. */
export type Entry = [at: Date | null | undefined, kind: TimelineEntry['kind'], summary: string, subjectId?: string];

export const words = (name: string): string => name.toLowerCase().replaceAll('_', ' ');
export const because = (reason: string | null | undefined): string => (reason ? `: ${reason}` : '');

export function dated(entries: Entry[]): TimelineEntry[] {
  return entries.flatMap(([at, kind, summary, subjectId]) => (at ? { at, kind, summary, subjectId } : []));
}
