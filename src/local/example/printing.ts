import { randomUUID } from 'node:crypto';
import type { Docket } from '../../domain/docket.js';
import type { ActionRequest } from '../../domain/printing/instruction.js';

const STREETS = ['14 Larkspur Row', '3 Cordwain Street', '27 Tanner Close', 'Unit 4: The Old Ropery'];

function invitation(line1: string, index: number): ActionRequest {
  return {
    kind: 'request',
    actionId: randomUUID(),
    responseRequired: false,
    letter: {
      actionType: 'SOCIALNOT',
      sampleUnitRef: `LMS000010${index}`,
      surveyRef: '999',
      exerciseRef: 'example',
      iac: `examplecode${index}`,
      address: { line1, townName: 'Harrowmere', postcode: `ZZ1 ${index}QT`, country: 'E' },
    },
  };
}

/** One print file, and one letter held for the colon in its address. */
export async function loadPrintingExample({ printing }: Docket): Promise<void> {
  await printing.intake.accept(STREETS.map(invitation));
  await printing.exports.run();
}
