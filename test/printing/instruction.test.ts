import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { readFeedback, writeFeedback } from '../../src/domain/printing/feedback.js';
import { fileStem, surveyPeriod } from '../../src/domain/printing/file-names.js';
import { readInstruction, writeInstruction } from '../../src/domain/printing/instruction.js';
import { XmlError } from '../../src/support/xml.js';
import { request, sample } from './samples.js';

const { xml, actionId } = sample('02');

describe('reading instructions', () => {
  test.each([
    ['elements in another order', xml.replace(/(<actionId>.*?<\/actionId>)(.*)(<\/actionRequest>)/s, '$2$1$3')],
    ['children in the namespace', xml.replaceAll('ns2:', '').replace(':ns2', '')],
    ['an upper-case, padded id', xml.replace(actionId, ` ${actionId.toUpperCase()}\n`)],
    ['a byte order mark', `\uFEFF${xml}`],
    ['a blank line before the declaration', `\n  ${xml}`],
    ['no events', xml.replace(/<events>.*<\/events>|<events\/>/s, '')],
  ])('accepts %s', (_, variant) => {
    expect(variant).not.toBe(xml);
    expect(readInstruction(variant)).toEqual(readInstruction(xml));
  });

  test.each([
    ['text that is not XML', 'hello', /not well-formed/],
    ['nothing', '', /not well-formed/],
    ['a DTD', xml.replace('<ns2:', '<!DOCTYPE a [<!ENTITY b "c">]><ns2:'), /DOCTYPE/],
    ['an entity', xml.replace('Marisol', '&name;'), /undefined entity/],
    ['a NUL', xml.replace('Marisol', '&#0;'), /not well-formed/],
    ['another namespace', xml.replace('message/instruction', 'other'), /root element/],
    ['a misspelt element', xml.replaceAll('surname', 'surnam'), /unknown element, surnam/],
    ['a repeated element', xml.replace('<region>', '<region>A</region><region>'), /more than one region/],
    ['markup in a value', xml.replace('Marisol', '<b>Marisol</b>'), /forename must hold text/],
    ['two kinds', xml.replace('</actionRequest>', '</actionRequest><actionCancel/>'), /exactly one/],
    ['a bad id', xml.replace(actionId, '42'), /actionId must be a UUID/],
    ['a bad boolean', xml.replace('>true<', '>maybe<'), /responseRequired must be one of/],
    ['deep nesting', '<a>'.repeat(50), /nested over/],
    ['a huge message', xml + ' '.repeat(300_000), /characters long/],
  ])('refuses %s', (_, variant, reason) => {
    expect(() => readInstruction(variant)).toThrow(reason);
  });

  test('reads back any text that it wrote', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a <>&"\'\r\n\t]é😀') });
    const roundTrip = fc.property(text, text, (surname, line1) => {
      const read = readInstruction(request({ contact: { surname }, address: { line1 } }).xml);
      expect(read.letter).toMatchObject({ contact: { surname }, address: { line1 } });
    });
    fc.assert(roundTrip, { seed: 1 });
  });

  test('writes elements in schema order', () => {
    const original = sample('01').xml.trim();
    const events = ['CASE_CREATED : null : SYSTEM : Case opened'];
    expect(writeInstruction({ ...readInstruction(original), events })).toBe(original);
  });

  test('answers a damaged message only with an XmlError', () => {
    const damage = fc.property(fc.nat(xml.length), fc.nat(40), fc.string(), (at, cut, insert) => {
      try {
        readInstruction(xml.slice(0, at) + insert + xml.slice(at + cut));
      } catch (error) {
        expect(error).toBeInstanceOf(XmlError);
      }
    });
    fc.assert(damage, { seed: 1, numRuns: 500 });
  });
});

test('feedback reads back as written, and needs a known outcome', () => {
  const feedback = { actionId, situation: 'Stored & checked', outcome: 'REQUEST_ACCEPTED' };
  expect(readFeedback(writeFeedback(feedback))).toEqual(feedback);
  expect(() => readFeedback(writeFeedback({ ...feedback, outcome: 'LOST' }))).toThrow(/outcome must be one of/);
});

describe('file names', () => {
  test.each([
    ['202603', '139_202603'],
    ['221_202512', '139_202512'],
    ['999_2026_05', '139_2026_05'],
    ['202603_', '139_202603_'],
  ])('exerciseRef %s gives %s', (exerciseRef, expected) => {
    expect(surveyPeriod({ surveyRef: '139', exerciseRef })).toBe(expected);
  });

  test.each(['../x', 'a/b', 'a\\b', 'a\nb', 'a:b', 'x'.repeat(61)])('%j cannot be part of a name', (surveyRef) => {
    expect(() => surveyPeriod({ surveyRef, exerciseRef: '1' })).toThrow(/surveyRef goes into a file name/);
  });

  test('carry the local day and minute', () => {
    const at = DateTime.fromISO('2026-06-30T23:05:00Z', { zone: 'Europe/London' });
    expect(fileStem('BSNOT_139_202603', at)).toBe('BSNOT_139_202603_01072026_0005');
  });
});
