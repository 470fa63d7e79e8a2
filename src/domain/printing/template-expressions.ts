import { ADDRESS_FIELDS, CONTACT_FIELDS, LETTER_FIELDS, Unprintable, type Letter } from './letter.js';
import { FILTERS, type Value } from './template-filters.js';
import { TemplateError, type SyntaxNode } from './template-syntax.js';

/** A letter as a template sees it. */
export type Printable = Letter & { actionId?: string };

export type Expression = (letter: Printable) => Value;

const FIELDS = new Map<string, (letter: Printable) => string | null | undefined>();
for (const name of ['actionId', ...LETTER_FIELDS] as const) FIELDS.set(name, (letter) => letter[name]);
for (const name of CONTACT_FIELDS) FIELDS.set(`contact.${name}`, (letter) => letter.contact?.[name]);
for (const name of ADDRESS_FIELDS) FIELDS.set(`address.${name}`, (letter) => letter.address?.[name]);

export const FIELD_NAMES = [...FIELDS.keys()];
export const FILTER_NAMES = [...FILTERS.keys(), 'csv'];

const ATTRIBUTES = 'attributes.';
const MAX_DEPTH = 100;
const MAX_JOINED_LENGTH = 20_000;

/** Compiles the expressions of one template. A kind of node, field or filter that is not handled here is refused. */
export class ExpressionCompiler {
  /** Each field and attribute read so far, in order, with repeats. */
  readonly reads: string[] = [];
  private depth = 0;

  /** An attribute must be present unless it is `optional`: in a condition, or with a fallback. */
  compile(node: SyntaxNode, optional = false): Expression {
    if (++this.depth > MAX_DEPTH) throw new TemplateError('The template is nested too deeply', node);
    const expression = this.compileNode(node, optional);
    this.depth--;
    return expression;
  }

  private compileNode(node: SyntaxNode, optional: boolean): Expression {
    switch (node.typename) {
      case 'Literal': {
        const { value } = node;
        if (typeof value === 'string' || typeof value === 'boolean') return () => value;
        throw new TemplateError('Only quoted text, true and false are allowed as values', node);
      }
      case 'Symbol':
      case 'LookupVal':
        return this.field(node, optional);
      case 'Filter':
        return this.filter(node, optional);
      case 'Group':
        if (node.children.length !== 1) throw new TemplateError('Brackets must hold one value', node);
        return this.compile(node.children[0]!, optional);
      case 'Concat': {
        const [left, right] = [this.compile(node.left, optional), this.compile(node.right, optional)];
        return (letter) => join(left(letter), right(letter));
      }
      case 'InlineIf': {
        const [body, test] = [this.compile(node.body, optional), this.compile(node.cond, true)];
        const otherwise = node.else_ && this.compile(node.else_, optional);
        return (letter) => (test(letter) ? body(letter) : otherwise ? otherwise(letter) : '');
      }
      case 'Or': {
        const [left, right] = [this.compile(node.left, true), this.compile(node.right, optional)];
        return (letter) => left(letter) || right(letter);
      }
      case 'And': {
        const [left, right] = [this.compile(node.left, true), this.compile(node.right, optional)];
        return (letter) => left(letter) && right(letter);
      }
      case 'Not': {
        const target = this.compile(node.target, true);
        return (letter) => !target(letter);
      }
      case 'Compare': {
        const { type, expr } = node.ops[0]!;
        if (node.ops.length > 1 || !['==', '!='].includes(type)) {
          throw new TemplateError('Compare two values, with == or !=', node);
        }
        const [left, right] = [this.compile(node.expr, true), this.compile(expr, true)];
        return (letter) => (left(letter) === right(letter)) === (type === '==');
      }
      default:
        throw notAllowed(node);
    }
  }

  private field(node: SyntaxNode, optional: boolean): Expression {
    const [path, start] = pathOf(node);
    this.reads.push(path);
    const attribute = attributeName(path);
    if (attribute !== undefined) return readAttribute(attribute, optional);
    const read = FIELDS.get(path);
    if (!read) throw new TemplateError(`${path} is not a field of a letter`, start);
    return (letter) => read(letter) ?? undefined;
  }

  private filter(node: SyntaxNode, optional: boolean): Expression {
    const name = String(node.name.value);
    if (name === 'csv') throw new TemplateError('csv takes no arguments, and must come last in its {{ }}', node);
    const filter = FILTERS.get(name);
    if (!filter) throw new TemplateError(`${name} is not one of the filters ${FILTER_NAMES.join(', ')}`, node);

    const [input, ...args] = node.args.children;
    const apply = args.every((arg) => arg.typename === 'Literal') && filter.bind(args.map((arg) => arg.value));
    if (!apply) throw new TemplateError(`Write ${filter.usage}`, node);
    const value = this.compile(input!, optional || name === 'default');
    return (letter) => apply(value(letter));
  }
}

/** Joining is the only way to multiply a value, so this limit bounds a template's time and memory. */
function join(left: Value = '', right: Value = ''): string {
  const joined = `${left}${right}`;
  if (joined.length <= MAX_JOINED_LENGTH) return joined;
  throw new Unprintable(`A value joined with ~ is over ${MAX_JOINED_LENGTH} characters long`);
}

export function notAllowed(node: SyntaxNode): TemplateError {
  const what = node.typename === 'FunCall' ? 'A function call' : `"${node.typename}"`;
  return new TemplateError(`${what} is not allowed: a print template may use only fields, filters and if`, node);
}

export function attributeName(path: string): string | undefined {
  return path.startsWith(ATTRIBUTES) ? path.slice(ATTRIBUTES.length) : undefined;
}

/** The dotted name that a node reads, and the node where that name starts. */
function pathOf(node: SyntaxNode): [string, SyntaxNode] {
  if (node.typename === 'Symbol') return [String(node.value), node];
  const { target, val } = node as Partial<SyntaxNode>;
  if (target?.typename !== 'Symbol' || val?.typename !== 'Literal') {
    throw new TemplateError('Name a field directly, as in contact.surname or attributes["Any name"]', node);
  }
  return [`${String(target.value)}.${String(val.value)}`, target];
}

function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

function readAttribute(name: string, optional: boolean): Expression {
  const wanted = looseName(name);
  return (letter) => {
    const attributes = letter.attributes ?? {};
    const key = Object.hasOwn(attributes, name)
      ? name
      : Object.keys(attributes).find((key) => looseName(key) === wanted);
    const value = key === undefined ? undefined : attributes[key];
    if (value !== undefined && value !== null) return String(value);
    if (optional) return undefined;
    throw new Unprintable(`The attribute ${name} is missing`);
  };
}
