import { randomUUID } from 'node:crypto';

/** Unguessable, so that no user's text can pass for it. */
const MARKER = randomUUID();
let spliced: string[] | undefined;

/** JSON text that goes into an answer as it is, without being parsed and written again. */
export class RawJson {
  constructor(readonly text: string) {}

  toJSON(): unknown {
    if (!spliced) return JSON.parse(this.text);
    spliced.push(this.text);
    return MARKER;
  }
}

export function stringifyWithRawJson(value: unknown): string {
  const texts: string[] = (spliced = []);
  try {
    const json = JSON.stringify(value);
    return texts.length === 0
      ? json
      : json.split(`"${MARKER}"`).reduce((head, tail, index) => head + texts[index - 1] + tail);
  } finally {
    spliced = undefined;
  }
}
