import { randomUUID } from 'node:crypto';

/** Unguessable, so that no user's text can pass for it. */
const MARKER = randomUUID();
const QUOTED_MARKER = `"${MARKER}"`;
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
    let [whole, from] = ['', 0];
    for (const text of texts) {
      const at = json.indexOf(QUOTED_MARKER, from);
      whole += json.slice(from, at) + text;
      from = at + QUOTED_MARKER.length;
    }
    return whole + json.slice(from);
  } finally {
    spliced = undefined;
  }
}
