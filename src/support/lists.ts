/** Reads a list as a person types it, with commas, spaces or both. */
export const splitList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
