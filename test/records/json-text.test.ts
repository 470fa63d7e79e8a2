import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { jsonMembers, jsonParts } from '../../src/domain/records/json-text.js';

const awkwardText = fc.string({ unit: fc.constantFrom('"', '\\', ',', ':', '{', ']', ' ', 'é', '\0') });
const value = fc.oneof(fc.jsonValue(), awkwardText, fc.dictionary(awkwardText, fc.array(awkwardText)));
const reparsed = (item) => JSON.parse(JSON.stringify(item));

test('any list splits into its items', () => {
  fc.assert(
    fc.property(fc.array(value), fc.nat(2), (items, indent) => {
      expect(jsonParts(JSON.stringify(items, null, indent)).map((part) => JSON.parse(part))).toEqual(reparsed(items));
    }),
    { seed: 3 },
  );
});

test('any object splits into its members', () => {
  fc.assert(
    fc.property(fc.dictionary(awkwardText, value), fc.nat(2), (object, indent) => {
      const members = [...jsonMembers(JSON.stringify(object, null, indent))];
      expect(members.map(([name, text]) => [name, JSON.parse(text)])).toEqual(Object.entries(reparsed(object)));
    }),
    { seed: 3 },
  );
});

test('values keep their spelling', () => {
  expect([...jsonMembers(' {"a": 12345678901234567890, "b" : [1.0,  1e400]} ').values()]).toEqual([
    '12345678901234567890',
    '[1.0,  1e400]',
  ]);
});
