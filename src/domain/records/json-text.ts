/** Splits valid JSON without parsing its values, so that large numbers and spacing stay as they were sent. */

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** The text of each item of a list; for an object, of each name and each value in turn. */
export function jsonParts(json: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  const endPart = (end: number): void => {
    const part = json.slice(start, end).trim();
    if (part) parts.push(part);
    start = end + 1;
  };

  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) {
      at = closingQuote(json, at);
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++depth === 1) start = at + 1;
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) {
      if (--depth === 0) endPart(at);
    } else if (depth === 1 && (code === COMMA || code === COLON)) {
      endPart(at);
    }
  }
  return parts;
}

/** An object's names, each with the text of its value. */
export function jsonMembers(json: string): Map<string, string> {
  const members = new Map<string, string>();
  let name: string | undefined;
  for (const part of jsonParts(json)) {
    if (name === undefined) {
      name = JSON.parse(part) as string;
    } else {
      members.set(name, part);
      name = undefined;
    }
  }
  return members;
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at !== -1; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}
