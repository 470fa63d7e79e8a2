import { Unprintable } from './letter.js';
import { checkDraft, sampleLetter, type DraftProblem, type TemplateDraft } from './template-draft.js';
import type { Printable } from './template-expressions.js';

export interface Preview {
  text: string | null;
  separator: string | null;
  holdReason: string | null;
  problems: DraftProblem[];
}

/** How a draft would print a letter, or an invented one. */
export function previewDraft(draft: TemplateDraft, letter?: Printable): Preview {
  const nothing = { text: null, separator: null, holdReason: null, problems: [] };
  const checked = checkDraft(draft);
  if ('problems' in checked) return { ...nothing, ...checked };
  const {
    layout,
    source: { header, separator },
  } = checked;
  try {
    const line = layout.render(letter ?? sampleLetter(layout));
    return { ...nothing, separator, text: header === null ? line : `${header}\n${line}` };
  } catch (error) {
    if (!(error instanceof Unprintable)) throw error;
    return { ...nothing, separator, holdReason: error.message };
  }
}
