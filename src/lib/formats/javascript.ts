import { parse, type ParserPlugin } from '@babel/parser';
import type { File, Node } from '@babel/types';

import { isRecord } from '../unknown.ts';
import type { ParsedNode } from './syntax-tree.ts';

/** JavaScript or TypeScript, read and never run. `undefined` when its syntax is broken. */
export function parseScript(text: string, file: string): File | undefined {
  const dialect: ParserPlugin[] = /\.[cm]?ts$/.test(file)
    ? ['typescript']
    : [file.endsWith('.tsx') ? 'typescript' : 'flow', 'jsx'];
  try {
    return parse(text, {
      sourceType: 'unambiguous',
      errorRecovery: true,
      attachComment: false,
      plugins: [...dialect, 'decorators', 'decoratorAutoAccessors'],
    });
  } catch {
    return undefined;
  }
}

const isNode = (value: unknown): value is Node => isRecord(value) && typeof value['type'] === 'string';

export function childrenOf(node: Node): Node[] {
  return Object.values(node).flat().filter(isNode);
}

export function treeOf(node: Node): ParsedNode {
  const children = (): ParsedNode[] =>
    childrenOf(node)
      .map(treeOf)
      .toSorted((a, b) => a.from - b.from);
  return { type: node.type, from: node.start ?? 0, to: node.end ?? 0, children };
}
