import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import nunjucks from 'nunjucks';
import { readInstruction } from '../../src/domain/printing/instruction.js';
import { checkDraft } from '../../src/domain/printing/template-draft.js';
import { samples } from './samples.js';

const render = (content, letter, separator) => checkDraft({ content, separator }).layout.render(letter);
const standard = (name) => readFileSync(`templates/print/${name}.njk`, 'utf8');

describe('the standard layouts', () => {
  test.each(samples.filter(({ line }) => line))('print $file', ({ xml, template, line }) => {
    expect(render(standard(template), readInstruction(xml).letter)).toBe(line);
  });

  test.each(samples.filter(({ corruptOutput }) => corruptOutput))('hold $file', ({ xml, template }) => {
    expect(() => render(standard(template), readInstruction(xml).letter)).toThrow(
      /address.line1 contains the separator ":"|contact.surname contains a line break/,
    );
  });
});

describe('rendering', () => {
  test('csv quotes separators and quotes, but not line breaks', () => {
    const content = '{{ iac | csv }},{{ region | csv }},{{ caseRef }}';
    expect(render(content, { iac: 'a,"b"', caseRef: '1' })).toBe('"a,""b""","",1\n');
    expect(() => render(content, { iac: 'a\rb' })).toThrow('iac contains a line break');
    expect(() => render(content, { caseRef: '"1' })).toThrow('caseRef contains a quote');
  });

  test('guards the separator that the template uses, when none is declared', () => {
    expect(() => render('{{ iac | trim }}|{{ region }}', { iac: 'a|b' })).toThrow('separator "|"');
    expect(render('{{ iac | trim }},{{ region }}', { iac: 'a|b:c' })).toBe('a|b:c,\n');
  });

  test('a value that is replaced or not printed holds nothing', () => {
    expect(render('{{ iac | replace(":", " ") }}:', { iac: 'a:b', region: ':' })).toBe('a b:\n');
  });

  test('attributes match loosely, and must be present unless there is a fallback', () => {
    const letter = { attributes: { 'Due Date': '1 May' } };
    expect(render('{{ attributes.due_date }}:{{ attributes["Due Date"] | upper }}', letter)).toBe('1 May:1 MAY\n');
    expect(render('{{ attributes.size | trim | default("S") }}{{ "!" if attributes.size }}', letter)).toBe('S\n');
    expect(() => render('{{ attributes.size | trim }}', letter)).toThrow('The attribute size is missing');
    expect(() => render('{{ attributes.constructor }}', letter)).toThrow('The attribute constructor is missing');
  });

  test('holds a letter whose line is empty or enormous', () => {
    expect(() => render('{{ iac }}', {})).toThrow('prints nothing');
    expect(() => render('{{ iac }}{{ iac }}', { iac: 'x'.repeat(15_000) })).toThrow('characters long');
  });

  test('agrees with nunjucks', () => {
    const { expression } = fc.letrec((tie) => {
      const two = (join) => fc.tuple(tie('expression'), tie('expression')).map(([a, b]) => `(${join(a, b)})`);
      return {
        expression: fc.oneof(
          { maxDepth: 3 },
          fc.constantFrom('iac', 'region', 'contact.surname', '"a"', '""'),
          two((a, b) => `${a} ~ ${b}`),
          two((a, b) => `${a} or ${b}`),
          two((a, b) => `${a} and ${b}`),
          two((a, b) => `${a} if ${a} != ${b} else "same"`),
          two((a, b) => `${a} | upper if not ${b} else ${a} | trim`),
          two((a, b) => `${a} | replace("a", "b") ~ ${b} | default("d", true)`),
        ),
      };
    });
    const environment = new nunjucks.Environment([], { autoescape: false });
    const text = fc.string({ unit: fc.constantFrom(...'ab <'), maxLength: 3 });
    const agreement = fc.property(expression, expression, text, text, (test, value, iac, surname) => {
      const content = `[{% if ${test} %}{{ ${value} }}{% elif iac %}iac{% else %}none{% endif %}]`;
      const letter = { iac, region: '', contact: { surname } };
      expect(render(content, letter)).toBe(`${environment.renderString(content, letter)}\n`);
    });
    fc.assert(agreement, { seed: 1, numRuns: 300 });
  });
});

describe('checking a draft', () => {
  test.each([
    '{{ range.constructor("return 1")() }}',
    '{{ iac.constructor }}',
    '{{ contact["__proto__"] }}',
    '{{ contact[iac] }}',
    '{{ attributes.a.b }}',
    '{% include "other.njk" %}',
    '{% extends "other.njk" %}',
    '{% import "other.njk" as o %}',
    '{% for i in range(9) %}x{% endfor %}',
    '{% set a = 1 %}x',
    '{% macro m() %}{{ m() }}{% endmacro %}',
    '{% filter upper %}x{% endfilter %}',
    '{{ iac | center(999) }}',
    '{{ iac | constructor }}',
    '{{ iac | replace("a", "aa") }}',
    '{{ iac | replace(r/a/g, "b") }}',
    '{{ iac | csv | csv }}',
    '{{ 9 ** 9 }}',
    `{{ ${'('.repeat(4000)}iac${')'.repeat(4000)} }}`,
    `{{ iac${' | trim'.repeat(1000)} }}`,
    '{{ iac }}\n{{ region }}',
    '{{ iac',
    '{# open',
  ])('refuses template %#, with a position', (content) => {
    expect(checkDraft({ content }).problems).toEqual([
      expect.objectContaining({ field: 'content', line: expect.any(Number), column: expect.any(Number) }),
    ]);
  });

  test.each([
    ['{{ iac }}:\n{{- contact.surnme }}', 2, 5],
    ['{{ iac | shout }}', 1, 10],
    ['{{ iac }}{% loop %}', 1, 13],
  ])('places the fault in %j', (content, line, column) => {
    expect(checkDraft({ content }).problems).toMatchObject([{ line, column }]);
  });

  test('lets no value be multiplied, even in a condition', () => {
    const content = `{% if (${Array(50).fill('iac').join(' ~ ')}) | upper %}x{% endif %}`;
    expect(render(content, { iac: 'a' })).toBe('x\n');
    expect(() => render(content, { iac: 'a'.repeat(10_000) })).toThrow(/over 20000 characters/);
  });

  test('reports every field at fault', () => {
    const { problems } = checkDraft({ content: ' ', header: 'a\nb', separator: 'ab' });
    expect(problems.map(({ field }) => field)).toEqual(['separator', 'header', 'content']);
  });

  test('never throws, whatever the text', () => {
    const pieces = '{{ |}}|{%|%}|{#|(|)|[|]|.|,|"| if |else|endif|raw|iac|attributes|~|-|==|\n|{|}|:| not | is '.split(
      '|',
    );
    const text = fc.array(fc.constantFrom(...pieces, '|', 'trim', 'csv', '{{ iac'), { size: 'medium' });
    const total = fc.property(text, (parts) => {
      const checked = checkDraft({ content: parts.join('') });
      expect(checked.layout ?? checked.problems[0]).toBeDefined();
    });
    fc.assert(total, { seed: 1, numRuns: 2000 });
  });
});
