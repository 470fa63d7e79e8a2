/** Splits valid JSON without parsing its values, so that large numbers and spacing stay as they were sent. */

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

export interface JsonText {
  text: string;
  /** The items of a list; for an object, each name and each value in turn. Empty if it was not split. */
  parts: readonly JsonText[];
}

const UNSPLIT: readonly JsonText[] = [];

/** Splits a list or object, and the objects inside it down to so many levels. Inner lists stay whole. */
export function splitJson(json: string, levels: number): JsonText {
  const enclosing: { start: number; parts: JsonText[] }[] = [];
  let depth = 0;
  let justClosed = UNSPLIT;
  const endPart = (end: number): void => {
    const container = enclosing[depth - 1];
    if (!container) return;
    const text = json.slice(container.start, end).trim();
    if (text) container.parts.push({ text, parts: justClosed });
    container.start = end + 1;
    justClosed = UNSPLIT;
  };

  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) {
      at = closingQuote(json, at);
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      const splits = depth === enclosing.length && depth < levels && (depth === 0 || code === OPEN_OBJECT);
      if (splits) enclosing.push({ start: at + 1, parts: [] });
      depth++;
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) {
      if (depth === enclosing.length) {
        endPart(at);
        justClosed = enclosing.pop()?.parts ?? UNSPLIT;
      }
      depth--;
    } else if (depth === enclosing.length && (code === COMMA || code === COLON)) {
      endPart(at);
    }
  }
  return { text: json, parts: justClosed };
}

/** An object's values, by name. */
export function membersOf({ parts }: JsonText): Map<string, JsonText> {
  const members = new Map<string, JsonText>();
  for (let at = 1; at < parts.length; at += 2) members.set(unquote(parts[at - 1]!.text), parts[at]!);
  return members;
}

export function unquote(jsonString: string): string {
  return jsonString.includes('\\') ? (JSON.parse(jsonString) as string) : jsonString.slice(1, -1);
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at !== -1; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}
