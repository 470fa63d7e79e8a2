import type { Sql } from '../../db/sql.js';
import { surveyPeriod } from './file-names.js';
import { Layout } from './layout.js';
import { Unprintable } from './letter.js';
import type { TemplateSource } from './template-draft.js';
import type { Printable } from './template-expressions.js';

export const UNMAPPED = 'No template is mapped to the action type ';
export const MAX_NAME_LENGTH = 100;

/** A mapping, with the version of its template that was current when it was read. */
export interface PinnedMapping extends TemplateSource {
  actionType: string;
  prefix: string;
  template: string;
  version: number;
}

export interface Printed {
  mapping: PinnedMapping;
  /** `<prefix>_<surveyRef>_<period>` */
  group: string;
  line: string;
}

export function readMappings(sql: Sql): Promise<PinnedMapping[]> {
  return sql.rows(
    `select action_type as "actionType", file_name_prefix as prefix, name as template, version, content, header, separator
     from docket.print_mappings
     join (docket.print_templates join docket.print_template_versions using (name, version)) on name = template_name`,
  );
}

/** Turns letters into lines, with one fixed set of mappings. */
export class Press {
  private readonly mappings: Map<string, { mapping: PinnedMapping; layout?: Layout }>;

  constructor(mappings: PinnedMapping[]) {
    this.mappings = new Map(mappings.map((mapping) => [mapping.actionType, { mapping }]));
  }

  /** Never throws: whatever goes wrong holds this letter alone. */
  print(letter: Printable): Printed | { holdReason: string } {
    const entry = this.mappings.get(letter.actionType);
    if (!entry) return { holdReason: UNMAPPED + String(letter.actionType).slice(0, MAX_NAME_LENGTH).toWellFormed() };
    const { mapping } = entry;
    try {
      entry.layout ??= new Layout(mapping.content, mapping.separator);
      return { mapping, group: `${mapping.prefix}_${surveyPeriod(letter)}`, line: entry.layout.render(letter) };
    } catch (error) {
      if (error instanceof Unprintable) return { holdReason: error.message };
      return { holdReason: `The template ${mapping.template} failed: ${(error as Error).message}` };
    }
  }
}
