import { Unprintable } from './letter.js';
import { attributeName, ExpressionCompiler, notAllowed, type Printable } from './template-expressions.js';
import { quoteCsv } from './template-filters.js';
import { parseTemplate, TemplateError, type SyntaxNode } from './template-syntax.js';

const MAX_LINE_LENGTH = 20_000;

export const LINE_BREAK = /[\n\v\f\r\u0085\u2028\u2029]/;

type Part = (letter: Printable) => string;

/**
 * A print template, ready to render. nunjucks parses it but never runs it, because nunjucks is no sandbox: each allowed
 * node becomes a closure, so a stored template is never turned into code.
 */
export class Layout {
  private readonly expressions = new ExpressionCompiler();
  private readonly root: Part;
  /** One test that nearly every value passes. */
  private readonly troublesome: RegExp;
  private quoted = false;

  /** Throws a TemplateError for anything outside the allow-list. */
  constructor(
    content: string,
    private readonly separator: string,
  ) {
    this.troublesome = new RegExp(`${LINE_BREAK.source}|"|\\u{${separator.codePointAt(0)?.toString(16) ?? 0}}`, 'u');
    this.root = this.statement(parseTemplate(content));
  }

  /** The names of the case attributes that the template reads. */
  get attributes(): string[] {
    return [...new Set(this.expressions.reads.flatMap((path) => attributeName(path) ?? []))];
  }

  /** One line, with its line feed. Throws Unprintable if the letter would corrupt the file. */
  render(letter: Printable): string {
    const line = this.root(letter);
    if (line === '') throw new Unprintable('The template prints nothing for this letter');
    return `${line}\n`;
  }

  private statement(node: SyntaxNode): Part {
    switch (node.typename) {
      case 'Root':
      case 'NodeList':
        return sequence(node.children.map((child) => this.statement(child)));
      case 'Output':
        return this.output(node.children[0]!);
      case 'If': {
        const test = this.expressions.compile(node.cond, true);
        const [body, otherwise] = [this.statement(node.body), node.else_ && this.statement(node.else_)];
        return (letter) => (test(letter) ? body(letter) : (otherwise?.(letter) ?? ''));
      }
      default:
        throw notAllowed(node);
    }
  }

  private output(node: SyntaxNode): Part {
    if (node.typename === 'TemplateData') return fixedText(node);

    const quote = node.typename === 'Filter' && node.name.value === 'csv' && node.args.children.length === 1;
    this.quoted ||= quote;
    const firstRead = this.expressions.reads.length;
    const value = this.expressions.compile(quote ? node.args.children[0]! : node);
    const label = [...new Set(this.expressions.reads.slice(firstRead))].join(' or ') || 'A fixed value';

    return (letter) => {
      const text = String(value(letter) ?? '');
      if (!this.troublesome.test(text)) return quote ? quoteCsv(text) : text;
      if (LINE_BREAK.test(text)) throw new Unprintable(`${label} contains a line break`);
      if (quote) return quoteCsv(text);
      if (text.includes(this.separator)) {
        throw new Unprintable(`${label} contains the separator ${JSON.stringify(this.separator)}`);
      }
      if (this.quoted && text.includes('"')) throw new Unprintable(`${label} contains a quote, and has no csv filter`);
      return text;
    };
  }
}

function fixedText(node: SyntaxNode): Part {
  const text = String(node.value);
  const breakAt = text.search(LINE_BREAK);
  if (breakAt < 0) return () => text;
  throw new TemplateError('A template prints one line. To spread it over several, join them with {{- or {%-', {
    lineno: node.lineno,
    colno: node.colno + breakAt,
  });
}

function sequence(parts: Part[]): Part {
  return (letter) => {
    let line = '';
    for (const part of parts) {
      line += part(letter);
      if (line.length > MAX_LINE_LENGTH) throw new Unprintable(`The line is over ${MAX_LINE_LENGTH} characters long`);
    }
    return line;
  };
}
