import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file that ships with Docket, wherever it is installed. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
