import nunjucks from 'nunjucks';

/** The parts of a nunjucks syntax node that print templates use. Which are set depends on `typename`. */
export interface SyntaxNode {
  typename: string;
  lineno: number;
  colno: number;
  value: unknown;
  type: string;
  children: SyntaxNode[];
  ops: SyntaxNode[];
  args: SyntaxNode;
  body: SyntaxNode;
  cond: SyntaxNode;
  else_: SyntaxNode | null;
  expr: SyntaxNode;
  left: SyntaxNode;
  name: SyntaxNode;
  right: SyntaxNode;
  target: SyntaxNode;
  val: SyntaxNode;
}

interface Position {
  lineno: number;
  colno: number;
}

/** A fault in a template's text. Lines and columns count from 1. */
export class TemplateError extends Error {
  readonly line: number;
  readonly column: number;

  constructor(message: string, { lineno, colno }: Position) {
    super(message);
    this.line = lineno + 1;
    this.column = colno + 1;
  }
}

// nunjucks exports its parser, but its type declarations leave it out.
const { parser } = nunjucks as unknown as { parser: { parse(source: string): SyntaxNode } };

export function parseTemplate(source: string): SyntaxNode {
  try {
    return parser.parse(source);
  } catch (error) {
    const { message, lineno, colno } = error as Error & Partial<Position>;
    if (error instanceof RangeError) throw new TemplateError('The template is nested too deeply', endOf(source));
    if (lineno && colno) throw new TemplateError(`Syntax error: ${message}`, { lineno: lineno - 1, colno: colno - 1 });
    throw new TemplateError('Syntax error: a tag, bracket, quote or comment is incomplete', endOf(source));
  }
}

function endOf(source: string): Position {
  const lines = source.split('\n');
  return { lineno: lines.length - 1, colno: lines.at(-1)!.length };
}
