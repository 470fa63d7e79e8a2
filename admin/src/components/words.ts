export const number = (value: number): string => value.toLocaleString('en-GB');

/** "1 letter", "2 letters". */
export const count = (value: number, noun: string, plural = `${noun}s`): string =>
  `${number(value)} ${value === 1 ? noun : plural}`;

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** NOT_FOUND and notFound both read "Not found". */
export const inWords = (name: string): string =>
  capitalise(
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replaceAll('_', ' ')
      .toLowerCase(),
  );

export const percent = (part: number, whole: number): string => `${whole ? Math.round((100 * part) / whole) : 0}%`;

/** Enough of a UUID to tell rows apart. The start of a time-ordered one would not be. */
export const shortId = (id: string): string => id.slice(-8);
