import { expect, test } from '@jest/globals';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse, specifiedRules, validate } from 'graphql';
import { sizeLimits } from '../../src/http/graphql/limits.js';
import { schema } from '../../src/resolvers/index.js';
import { codeBlocks, pages } from './pages.js';

test.each(pages)('%s: its operations are valid and its links lead somewhere', (page) => {
  for (const block of codeBlocks(page, 'graphql'))
    expect(validate(schema, parse(block), [...specifiedRules, sizeLimits])).toEqual([]);
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !existsSync(join(dirname(page), link)))).toEqual([]);
});

test('every setting is in the manual', () => {
  const manual = pages.map((page) => readFileSync(page, 'utf8')).join();
  const source = readdirSync('src/config').map((file) => readFileSync(join('src/config', file), 'utf8'));
  const names = [...source.join().matchAll(/'([A-Z][A-Z\d]*_[A-Z\d_]+)'/g)].map(([, name]) => name);
  expect(names).toContain('DATABASE_URL');
  expect(names.filter((name) => !manual.includes(name))).toEqual([]);
});
