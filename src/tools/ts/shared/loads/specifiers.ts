import path from 'node:path';

// Words in comments and strings match too. That only adds to what a result depends on.
const GAP = String.raw`(?:\s|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|//.*\n)*`;
const IMPORT = new RegExp(
  String.raw`\b(from|import(?:\.defer)?|require|module)(?=${GAP}(?:\(${GAP})?['"\`]([^'"\`\n]+)['"\`])`,
  'g',
);
const REFERENCE = /<reference\b[^>\n]*?\b(path|types)\s*=\s*['"]([^'"\n]+)/g;
const JSX_PRAGMA = /@jsxImportSource\s+([^\s*]+)/g;

export function specifiersIn(text: string, file: string, skipsLazyImports: boolean = false): string[] {
  // No linter follows the calls of `require` in a package's code.
  const skipsRequire = /\/node_modules\/.*\.[cm]?js$/.test(file);
  const imports = [...text.matchAll(IMPORT)].flatMap(({ 1: word, 2: name = '', index }) =>
    skipsRequire && (word === 'require' || (skipsLazyImports && text.startsWith('import(', index))) ? [] : name,
  );
  const references = [...text.matchAll(REFERENCE)].map(([, kind, name = '']) =>
    kind === 'path' && !path.isAbsolute(name) ? `./${name}` : name,
  );
  const runtimes = [...text.matchAll(JSX_PRAGMA)].flatMap(([, name = '']) => jsxRuntimes(name));
  // These come from strings such as a server's routes, and name no module.
  return [...new Set([...imports, ...references, ...runtimes])].filter((name) => !/^\/(@.*)?$/.test(name));
}

export function jsxRuntimes(source: string): string[] {
  return [`${source}/jsx-runtime`, `${source}/jsx-dev-runtime`];
}
