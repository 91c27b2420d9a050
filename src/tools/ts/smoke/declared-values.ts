import path from 'node:path';

import type { ExportNamedDeclaration, Identifier, Node, StringLiteral } from '@babel/types';

import { parseScript } from '../../../lib/formats/javascript.ts';
import { isFile, readText } from '../../../lib/fs/files.ts';

const nameOf = (node: Identifier | StringLiteral): string => (node.type === 'Identifier' ? node.name : node.value);

function valuesDeclaredBy(node: Node | null | undefined): string[] {
  if (node?.type === 'VariableDeclaration')
    return node.declarations.flatMap(({ id }) => (id.type === 'Identifier' ? [id.name] : []));
  const isValue =
    node?.type === 'TSDeclareFunction' ||
    node?.type === 'ClassDeclaration' ||
    (node?.type === 'TSEnumDeclaration' && !node.const);
  return isValue && node.id ? [node.id.name] : [];
}

function declarationFile(from: string, specifier: string): string | undefined {
  if (!specifier.startsWith('.')) return undefined;
  const stem = path.resolve(path.dirname(from), specifier);
  return [stem.replace(/\.([cm]?)[jt]s$/, '.d.$1ts'), `${stem}.d.ts`, `${stem}/index.d.ts`].find(
    (file) => /\.d\.[cm]?ts$/.test(file) && isFile(file),
  );
}

function collect(file: string, known: Map<string, string[]>): string[] {
  const found = known.get(file);
  if (found) return found;
  // This placeholder stops the recursion when imports form a cycle.
  known.set(file, []);
  const valuesOf = (specifier: string): string[] => {
    const source = declarationFile(file, specifier);
    return source === undefined ? [] : collect(source, known);
  };
  // A file with broken syntax is skipped here, since `attw` and `snippets-dist` report it.
  const statements = parseScript(readText(file) ?? '', file)?.program.body ?? [];
  const locals = statements.flatMap((node) => {
    if (node.type !== 'ImportDeclaration')
      return valuesDeclaredBy(node.type === 'ExportNamedDeclaration' ? node.declaration : node);
    const offered = node.importKind === 'type' ? [] : valuesOf(node.source.value);
    return node.specifiers.flatMap((item) =>
      item.type === 'ImportSpecifier' && item.importKind !== 'type' && offered.includes(nameOf(item.imported))
        ? [item.local.name]
        : [],
    );
  });
  const namedBy = ({ declaration, specifiers, source, exportKind }: ExportNamedDeclaration): string[] => {
    if (declaration) return valuesDeclaredBy(declaration);
    const offered = exportKind === 'type' ? [] : source ? valuesOf(source.value) : locals;
    return specifiers.flatMap((item) =>
      item.type === 'ExportSpecifier' && item.exportKind !== 'type' && offered.includes(item.local.name)
        ? [nameOf(item.exported)]
        : [],
    );
  };
  const values = statements.flatMap((node) => {
    if (node.type === 'ExportNamedDeclaration') return namedBy(node);
    return node.type === 'ExportAllDeclaration' && node.exportKind !== 'type' ? valuesOf(node.source.value) : [];
  });
  known.set(
    file,
    [...new Set(values)].filter((name) => name !== 'default'),
  );
  return known.get(file) ?? [];
}

/** The names that a declaration file exports as values, as far as the package's own files tell. */
export function declaredValues(file: string): string[] {
  return /\.d\.[cm]?ts$/.test(file) ? collect(file, new Map()) : [];
}
