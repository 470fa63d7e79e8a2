import { SaxesParser } from 'saxes';
import { isUuid } from './ids.js';

export const MAX_XML_LENGTH = 256 * 1024;
const MAX_DEPTH = 16;

/** A document that is malformed, or is not the message it should be. */
export class XmlError extends Error {}

export interface XmlElement {
  /** Without its prefix. */
  name: string;
  namespace: string;
  /** The element's own text and CDATA, untrimmed. */
  text: string;
  children: XmlElement[];
}

/** Children by name. An array repeats its element; null and undefined leave it out. */
export interface XmlContent {
  [name: string]: string | boolean | XmlContent | readonly string[] | null | undefined;
}

/** Parses a small document. DTDs are refused, so no entity is ever expanded or fetched. */
export function readXml(xml: string): XmlElement {
  if (xml.length > MAX_XML_LENGTH) throw new XmlError(`The message is over ${MAX_XML_LENGTH} characters long`);
  if (!xml.isWellFormed()) throw new XmlError('The message is not valid Unicode');

  const document: XmlElement = { name: '', namespace: '', text: '', children: [] };
  const parents: XmlElement[] = [];
  let current = document;
  const addText = (text: string): void => {
    current.text += text;
  };

  const parser = new SaxesParser({ xmlns: true });
  parser.on('error', (error) => {
    throw new XmlError(`The message is not well-formed XML: ${error.message}`);
  });
  parser.on('doctype', () => {
    throw new XmlError('A DOCTYPE is not allowed');
  });
  parser.on('opentag', (tag) => {
    if (parents.push(current) > MAX_DEPTH) throw new XmlError(`Elements are nested over ${MAX_DEPTH} deep`);
    const element: XmlElement = { name: tag.local, namespace: tag.uri, text: '', children: [] };
    current.children.push(element);
    current = element;
  });
  parser.on('closetag', () => {
    current = parents.pop()!;
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.write(xml.trimStart()).close();
  return document.children[0]!;
}

/** Parses a document whose root must have this name and namespace. */
export function readRoot(xml: string, name: string, namespace: string): XmlElement {
  const root = readXml(xml);
  if (root.name !== name || root.namespace !== namespace) {
    throw new XmlError(`The root element must be ${name} in the namespace ${namespace}`);
  }
  return root;
}

/**
 * The text of each child, in any order. Unknown and repeated children are refused, since either could hide a value.
 * Children listed in `groups` hold elements of their own, and are left for the caller to read.
 */
export function readFields<Name extends string>(
  parent: XmlElement,
  names: readonly Name[],
  groups: readonly string[] = [],
): Partial<Record<Name, string>> {
  if (parent.text.trim()) throw new XmlError(`${parent.name} must hold elements, not text`);
  const fields: Partial<Record<string, string>> = {};
  const seen = new Set<string>();
  for (const { name, text, children } of parent.children) {
    if (seen.has(name)) throw new XmlError(`${parent.name} has more than one ${name}`);
    seen.add(name);
    if (groups.includes(name)) continue;
    if (!names.includes(name as Name)) throw new XmlError(`${parent.name} has an unknown element, ${name}`);
    if (children.length > 0) throw new XmlError(`${name} must hold text, not elements`);
    fields[name] = text;
  }
  return fields;
}

export function required(name: string, value: string | undefined): string {
  if (!value?.trim()) throw new XmlError(`${name} is required`);
  return value;
}

export function requiredUuid(name: string, value: string | undefined): string {
  const uuid = required(name, value).trim().toLowerCase();
  if (!isUuid(uuid)) throw new XmlError(`${name} must be a UUID`);
  return uuid;
}

export function requiredChoice<Choice extends string>(
  name: string,
  value: string | undefined,
  choices: readonly Choice[],
): Choice {
  const given = required(name, value).trim().toLowerCase();
  const choice = choices.find((candidate) => candidate.toLowerCase() === given);
  if (!choice) throw new XmlError(`${name} must be one of ${choices.join(', ')}`);
  return choice;
}

/** Writes a document in which only the root is in the namespace. */
export function writeXml(root: string, namespace: string, content: XmlContent): string {
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';
  return `${declaration}<ns2:${root} xmlns:ns2="${namespace}">${writeChildren(content)}</ns2:${root}>`;
}

function writeChildren(content: XmlContent): string {
  let xml = '';
  for (const [name, value] of Object.entries(content)) {
    for (const item of [value ?? []].flat()) {
      xml += `<${name}>${typeof item === 'object' ? writeChildren(item) : escapeText(String(item))}</${name}>`;
    }
  }
  return xml;
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#13;' };

/** Characters that XML cannot carry at all become U+FFFD. */
function escapeText(text: string): string {
  return text.replace(/[&<>]|[^\t\n -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, (char) => ESCAPES[char] ?? '\uFFFD');
}
