import type { SyntaxNode as LezerNode } from '@lezer/common';

/** A node of any language's parser, under that parser's name for its type. */
export interface ParsedNode {
  readonly type: string;
  readonly from: number;
  readonly to: number;
  children(): ParsedNode[];
}

const GRAMMARS = {
  go: () => import('@lezer/go'),
  python: () => import('@lezer/python'),
  rust: () => import('@lezer/rust'),
};

export type Grammar = keyof typeof GRAMMARS;

/** Parses a text that starts at `offset` of its file. It recovers from a syntax error, and never fails. */
export type TreeParser = (text: string, offset?: number) => ParsedNode;

function nodeOf(node: LezerNode, offset: number): ParsedNode {
  return {
    type: node.name,
    from: node.from + offset,
    to: node.to + offset,
    children() {
      const children: ParsedNode[] = [];
      for (let child = node.firstChild; child; child = child.nextSibling) children.push(nodeOf(child, offset));
      return children;
    },
  };
}

/** Everyday code that a grammar stumbles on. The parser gets a name or a digit of the same length in its place. */
const MISREAD: Readonly<Partial<Record<Grammar, RegExp>>> = {
  // A bare `yield`, a number such as `1.`, and any target of `with … as` but a name.
  python: /\byield(?=[ \t]*[\n)}#])|(?<=\b\d+)\.(?![\w.])|(?<=\bas )(?:\([^()\n]*\)|\w+[.[][\w.[\]]+)(?=[:,])/g,
  // A boolean that ends a statement.
  go: /\b(?:true|false)(?=[ \t]*(?:\n|\/\/))/g,
};

function parsable(text: string, grammar: Grammar): string {
  const misread = MISREAD[grammar];
  return misread ? text.replaceAll(misread, (code) => (code === '.' ? '0' : '_'.repeat(code.length))) : text;
}

export async function parserFor(grammar: Grammar): Promise<TreeParser> {
  const { parser } = await GRAMMARS[grammar]();
  return (text, offset = 0) => nodeOf(parser.parse(parsable(text, grammar)).topNode, offset);
}

export function childOf(node: ParsedNode, ...types: readonly string[]): ParsedNode | undefined {
  return node.children().find(({ type }) => types.includes(type));
}
