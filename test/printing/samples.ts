import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeInstruction } from '../../src/domain/printing/instruction.js';

const read = (name) => readFileSync(`test/printing/samples/${name}`, 'utf8');

export const samples = JSON.parse(read('expected.json')).samples.map((sample) => ({
  ...sample,
  xml: read(sample.file),
}));

export const sample = (number) => samples.find(({ file }) => file.startsWith(number));

/** A valid request for the initialPrint layout, with the line that it prints. */
export function request({ actionId = randomUUID(), responseRequired = false, ...fields } = {}) {
  const letter = {
    actionType: 'BSNOT',
    caseId: randomUUID(),
    iac: 'code',
    exerciseRef: '202603',
    surveyRef: '139',
    sampleUnitRef: actionId,
    ...fields,
  };
  return {
    actionId,
    xml: writeInstruction({ kind: 'request', actionId, responseRequired, letter }),
    line: `${letter.sampleUnitRef}:code:null:null:null:null:null:null:null\n`,
  };
}

export const cancel = (actionId) =>
  writeInstruction({ kind: 'cancel', actionId, responseRequired: true, reason: 'Answered' });
