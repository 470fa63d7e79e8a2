import type { Docket } from '../domain/docket.js';
import type { Instruction } from '../domain/printing/instruction.js';
import { readPrintInstruction } from '../domain/printing/intake.js';
import { JOBS } from '../domain/printing/names.js';
import { EVENTS, FEEDBACK, INVALID_INSTRUCTIONS, PRINTER, PRINTER_DEAD_LETTERS } from '../domain/printing/topology.js';
import type { Consumer, Job } from './job.js';

export const printingJobs = ({ printing, settings }: Docket): Job[] => [
  {
    name: JOBS.export,
    description: 'Start an export if letters are waiting',
    schedule: settings.printing.exportSchedule,
    irreversible: true,
    run: () => printing.exports.run(),
  },
  {
    name: JOBS.render,
    description: 'Write the files of exports that have been started',
    schedule: 2,
    irreversible: true,
    run: (signal) => printing.exporter.renderDue(signal),
  },
  {
    name: JOBS.deliver,
    description: 'Send print files to the printer',
    schedule: 1,
    irreversible: true,
    run: (signal) => printing.delivery.deliverDue(signal),
  },
  {
    name: JOBS.purge,
    description: 'Delete old delivered files, their letters and cancelled letters',
    schedule: '20 * * * *',
    irreversible: true,
    run: (signal) => printing.purge.expired(signal),
  },
];

export function printingConsumers({ printing }: Docket): Consumer<Instruction>[] {
  return [
    {
      source: PRINTER,
      invalid: INVALID_INSTRUCTIONS,
      deadLetter: PRINTER_DEAD_LETTERS,
      alsoDeclare: [FEEDBACK, EVENTS],
      parse: readPrintInstruction,
      handle: (instructions) => printing.intake.accept(instructions),
    },
  ];
}
