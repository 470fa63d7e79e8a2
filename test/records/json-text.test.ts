import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { membersOf, splitJson } from '../../src/support/json-text.js';

const awkwardText = fc.string({ unit: fc.constantFrom('"', '\\', ',', ':', '{', ']', ' ', 'é', '\0') });
const value = fc.oneof(fc.jsonValue(), awkwardText, fc.dictionary(awkwardText, fc.array(awkwardText)));
const reparsed = (item) => JSON.parse(JSON.stringify(item));

/** Puts a value together again from its parts, which must go down so many levels and no further. */
function joined(json, levels, isOutermost = false) {
  const [isList, isObject] = [json.text.startsWith('['), json.text.startsWith('{')];
  if (levels > 0 && isList && isOutermost) return json.parts.map((item) => joined(item, levels - 1));
  if (levels > 0 && isObject)
    return Object.fromEntries([...membersOf(json)].map(([name, member]) => [name, joined(member, levels - 1)]));
  expect(json.parts).toEqual([]);
  return JSON.parse(json.text);
}

test('any JSON splits into its parts, to any depth', () => {
  const containers = fc.oneof(value, fc.array(value), fc.dictionary(awkwardText, value));
  fc.assert(
    fc.property(containers, fc.nat(2), fc.nat(3), (whole, indent, levels) => {
      expect(joined(splitJson(JSON.stringify(whole, null, indent), levels), levels, true)).toEqual(reparsed(whole));
    }),
    { seed: 3, numRuns: 400 },
  );
});

test('values keep their spelling, and of two with one name the later counts', () => {
  const members = membersOf(splitJson(' {"a": 0, "a": 12345678901234567890, "b" : [1.0,  1e400]} ', 1));
  expect([...members.values()].map(({ text }) => text)).toEqual(['12345678901234567890', '[1.0,  1e400]']);
});
