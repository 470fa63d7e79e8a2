import { setImmediate } from 'node:timers/promises';
import type { Transaction } from '../../db/sql.js';
import { ProblemCode, type Problem } from '../../support/errors.js';
import { required, XmlError } from '../../support/xml.js';
import type { Core } from '../area.js';
import { fileNamePartProblem } from './file-names.js';
import { readInstruction, type Instruction } from './instruction.js';
import { storeLetters, withdrawLetters } from './letter-store.js';
import type { Answer, Notices } from './notices.js';

const MAX_SUBMITTED = 10_000;
/** Other requests get a turn after this many. */
const PARSED_AT_ONCE = 500;

/** Reads an instruction, and insists on what a letter cannot be printed or traced without. Throws an XmlError. */
export function readPrintInstruction(xml: string): Instruction {
  const instruction = readInstruction(xml);
  if (instruction.kind !== 'request') return instruction;
  const { letter } = instruction;
  required('caseId', letter.caseId ?? undefined);
  required('exerciseRef', letter.exerciseRef ?? undefined);
  if (letter.iac === undefined) throw new XmlError('iac is required, though it may be empty');
  for (const field of ['surveyRef', 'exerciseRef'] as const) {
    const problem = fileNamePartProblem(letter[field] ?? '');
    if (problem) throw new XmlError(`${field} ${problem}`);
  }
  return instruction;
}

export class Intake {
  constructor(
    private readonly core: Core,
    private readonly notices: Notices,
  ) {}

  /** Keeps the good instructions, and says what is wrong with each of the others. */
  async submit(documents: string[]): Promise<{ accepted: number; problems: Problem[] }> {
    if (documents.length > MAX_SUBMITTED) {
      const message = `Submit at most ${MAX_SUBMITTED} instructions at a time`;
      return { accepted: 0, problems: [{ code: ProblemCode.TOO_LARGE, field: ['xml'], message }] };
    }
    const instructions: Instruction[] = [];
    const problems: Problem[] = [];
    for (const [index, xml] of documents.entries()) {
      if (index % PARSED_AT_ONCE === PARSED_AT_ONCE - 1) await setImmediate();
      try {
        instructions.push(readPrintInstruction(xml));
      } catch (error) {
        if (!(error instanceof XmlError)) throw error;
        problems.push({ code: ProblemCode.INVALID, field: ['xml', String(index)], message: error.message });
      }
    }
    await this.accept(instructions);
    return { accepted: instructions.length, problems };
  }

  /** One transaction, with the effect of taking the instructions one by one. */
  accept(instructions: Instruction[]): Promise<void> {
    return this.core.db.transaction(async (tx) => this.notices.answer(tx, await carryOut(tx, instructions)));
  }
}

async function carryOut(tx: Transaction, instructions: Instruction[]): Promise<Answer[]> {
  const requests = instructions.filter((instruction) => instruction.kind === 'request');
  const notYetSeen = new Set(await storeLetters(tx, requests));

  // A cancel that came ahead of its request must not find it.
  const cancels = new Set<Instruction>();
  for (const instruction of instructions) {
    if (instruction.kind === 'request') notYetSeen.delete(instruction.actionId);
    if (instruction.kind === 'cancel' && !notYetSeen.has(instruction.actionId)) cancels.add(instruction);
  }
  const withdrawn = new Set(
    await withdrawLetters(
      tx,
      [...cancels].map(({ actionId }) => actionId),
    ),
  );

  const outcomeOf = (instruction: Instruction): Answer['outcome'] => {
    if (instruction.kind === 'request') return 'REQUEST_ACCEPTED';
    return cancels.has(instruction) && withdrawn.has(instruction.actionId)
      ? 'CANCELLATION_COMPLETED'
      : 'CANCELLATION_FAILED';
  };
  return instructions
    .filter(({ kind, responseRequired }) => responseRequired && kind !== 'update')
    .map((instruction) => ({ actionId: instruction.actionId, outcome: outcomeOf(instruction) }));
}
