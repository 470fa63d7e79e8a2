import { readdirSync, readFileSync } from 'node:fs';

export const pages = [
  'README.md',
  ...readdirSync('docs').flatMap((file) => (file.endsWith('.md') ? `docs/${file}` : [])),
];

export const codeBlocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);
