/** A value in a template. Undefined is an absent field. */
export type Value = string | boolean | undefined;

interface Filter {
  usage: string;
  /** Given the filter's literal arguments, its function; undefined if they do not fit `usage`. */
  bind(args: unknown[]): ((value: Value) => Value) | undefined;
}

/** Filters leave an absent value absent, so that a later `default` sees it. */
function onText(change: (text: string) => string): (value: Value) => Value {
  return (value) => (value === undefined ? undefined : change(String(value)));
}

function plain(usage: string, change: (text: string) => string): Filter {
  return { usage, bind: (args) => (args.length === 0 ? onText(change) : undefined) };
}

/** Strips characters up to U+0020. Unlike String.trim, it keeps a no-break space. */
function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text.charCodeAt(start) <= 0x20) start++;
  while (end > start && text.charCodeAt(end - 1) <= 0x20) end--;
  return text.slice(start, end);
}

/** No chain of these can make a value grow without bound. */
export const FILTERS = new Map<string, Filter>([
  ['trim', plain('trim', trim)],
  ['upper', plain('upper', (text) => text.toUpperCase())],
  ['lower', plain('lower', (text) => text.toLowerCase())],
  [
    'default',
    {
      usage: 'default("text"), or default("text", true) to replace empty values too',
      bind([fallback, orEmpty = false, ...rest]) {
        if (typeof fallback !== 'string' || typeof orEmpty !== 'boolean' || rest.length > 0) return undefined;
        return (value) => (orEmpty ? value || fallback : (value ?? fallback));
      },
    },
  ],
  [
    'replace',
    {
      usage: 'replace("old", "new"), where the new text is no longer than the old',
      bind([from, to, ...rest]) {
        if (typeof from !== 'string' || typeof to !== 'string' || rest.length > 0) return undefined;
        return from && to.length <= from.length ? onText((text) => text.split(from).join(to)) : undefined;
      },
    },
  ],
]);

/** The `csv` filter, which the renderer applies last. */
export function quoteCsv(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}
