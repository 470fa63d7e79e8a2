import {
  readFields,
  readRoot,
  required,
  requiredChoice,
  requiredUuid,
  writeXml,
  XmlError,
  type XmlContent,
  type XmlElement,
} from '../../support/xml.js';
import { ADDRESS_FIELDS, CONTACT_FIELDS, LETTER_FIELDS, type Letter } from './letter.js';

const NAMESPACE = 'http://ons.gov.uk/ctp/response/action/message/instruction';

export const PRIORITIES = ['highest', 'higher', 'medium', 'lower', 'lowest'] as const;

interface Header {
  actionId: string;
  responseRequired: boolean;
}

export interface ActionRequest extends Header {
  kind: 'request';
  letter: Letter;
  /** The case's history. Written for other handlers; printing does not read it. */
  events?: readonly string[];
}

export interface ActionCancel extends Header {
  kind: 'cancel';
  reason: string;
  caseId?: string;
  caseRef?: string;
}

export interface ActionUpdate extends Header {
  kind: 'update';
}

export type Instruction = ActionRequest | ActionCancel | ActionUpdate;

const HEADER_FIELDS = ['actionId', 'responseRequired'] as const;
const REQUEST_FIELDS = [...HEADER_FIELDS, ...LETTER_FIELDS, 'isPubsub'] as const;

/** Throws an XmlError that says what is wrong. */
export function readInstruction(xml: string): Instruction {
  const { children } = readRoot(xml, 'actionInstruction', NAMESPACE);
  const body = children.length === 1 ? children[0] : undefined;
  switch (body?.name) {
    case 'actionRequest':
      return readRequest(body);
    case 'actionCancel': {
      const fields = readFields(body, [...HEADER_FIELDS, 'reason', 'caseId', 'caseRef']);
      const { reason = '', caseId, caseRef } = fields;
      return { kind: 'cancel', ...readHeader(fields.actionId, fields.responseRequired), reason, caseId, caseRef };
    }
    case 'actionUpdate': {
      const fields = readFields(body, [...HEADER_FIELDS, 'priority'], ['events']);
      return { kind: 'update', ...readHeader(fields.actionId, fields.responseRequired) };
    }
    default:
      throw new XmlError('actionInstruction must hold exactly one actionRequest, actionCancel or actionUpdate');
  }
}

function readHeader(actionId: string | undefined, responseRequired: string | undefined): Header {
  const answer = requiredChoice('responseRequired', responseRequired, ['true', 'false', '1', '0']);
  return { actionId: requiredUuid('actionId', actionId), responseRequired: answer === 'true' || answer === '1' };
}

function readRequest(body: XmlElement): ActionRequest {
  const { actionId, responseRequired, ...fields } = readFields(body, REQUEST_FIELDS, ['contact', 'address', 'events']);
  const header = readHeader(actionId, responseRequired);
  const letter: Letter = Object.assign(fields, {
    actionType: required('actionType', fields.actionType).trim(),
    sampleUnitRef: required('sampleUnitRef', fields.sampleUnitRef),
    priority: fields.priority && requiredChoice('priority', fields.priority, PRIORITIES),
    isPubsub: undefined,
  });
  for (const child of body.children) {
    if (child.name === 'contact') letter.contact = readFields(child, CONTACT_FIELDS);
    if (child.name === 'address') letter.address = readFields(child, ADDRESS_FIELDS);
  }
  return { kind: 'request', ...header, letter };
}

/** Writes elements in schema order, which other receivers insist on. */
export function writeInstruction(instruction: ActionRequest | ActionCancel): string {
  const header = pick(instruction, HEADER_FIELDS);
  const content =
    instruction.kind === 'cancel'
      ? { actionCancel: { ...header, ...pick(instruction, ['reason', 'caseId', 'caseRef']) } }
      : { actionRequest: { ...header, ...requestContent(instruction) } };
  return writeXml('actionInstruction', NAMESPACE, content);
}

function requestContent({ letter, events }: ActionRequest): XmlContent {
  const afterAddress = LETTER_FIELDS.indexOf('legalBasis');
  const afterEvents = LETTER_FIELDS.indexOf('exerciseRef');
  return {
    ...pick(letter, LETTER_FIELDS.slice(0, afterAddress)),
    contact: letter.contact && pick(letter.contact, CONTACT_FIELDS),
    address: letter.address && pick(letter.address, ADDRESS_FIELDS),
    ...pick(letter, LETTER_FIELDS.slice(afterAddress, afterEvents)),
    events: { event: events },
    ...pick(letter, LETTER_FIELDS.slice(afterEvents)),
  };
}

function pick<Name extends string>(
  source: Partial<Record<NoInfer<Name>, XmlContent[string]>>,
  names: readonly Name[],
): XmlContent {
  return Object.fromEntries(names.map((name) => [name, source[name]]));
}
