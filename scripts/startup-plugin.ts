import fs from 'node:fs';
import path from 'node:path';

import manifest from '../package.json' with { type: 'json' };
import type { Plugin } from './stubs-plugin.ts';

/** What an unchanged run and the hooks load. With all they import, these become one chunk: each file costs start-up time. */
const HOT_ROOTS = [
  'src/cli/checkride.ts',
  'src/commands/check.ts',
  'src/run/run.ts',
  'src/baseline/session.ts',
  'src/commands/gate.ts',
  'src/agents/hooks/gate.ts',
  'src/commands/dirty.ts',
].map((file) => path.resolve(file));

/** These run before the check of Node's version. */
const BEFORE_VERSION_CHECK = /\/src\/([\w-]*bin|cli\/launch)\.ts$/;

const HOT_CHUNK = 'checkride:hot';
const STATIC_IMPORT = /^(?:import|export) (?!type )[^;(]*?from '(\.[^']+\.ts)';/gm;
const DYNAMIC_IMPORT = /\bimport\('(\.[^']+)'\)/g;
const BUILTIN_IMPORT = /^import (?:(\w+)|\{([^}]+)\}) from '(node:[\w/]+)';/gm;

const MANIFEST_IMPORT = /^import manifest from '[./]+package\.json' with \{ type: 'json' \};/m;

/** Only the version is read, and the whole manifest would be one more chunk to load. */
const withVersionInlined = (source: string): string =>
  source.replace(MANIFEST_IMPORT, `const manifest = ${JSON.stringify({ version: manifest.version })};`);

function withImports(roots: readonly string[]): Set<string> {
  const files = new Set(roots);
  for (const file of files) {
    for (const [, target = ''] of fs.readFileSync(file, 'utf8').matchAll(STATIC_IMPORT))
      files.add(path.resolve(path.dirname(file), target));
  }
  return files;
}

/** An `import` of one of Node's modules evaluates every lazy part of it, such as the streams behind `node:fs`. */
export function withBuiltinsRequired(source: string): string {
  return source.replaceAll(BUILTIN_IMPORT, (_, whole: string | undefined, names: string | undefined, id: string) => {
    const values = names?.split(',').filter((name) => !name.trim().startsWith('type '));
    return `const ${whole ?? `{${values?.join(',').replaceAll(' as ', ': ')}}`} = process.getBuiltinModule('${id}');`;
  });
}

function withHotImportsInlined(source: string, file: string, hot: ReadonlySet<string>): string {
  const imports: string[] = [];
  const inlined = source.replaceAll(DYNAMIC_IMPORT, (call, target: string) => {
    if (!hot.has(path.resolve(path.dirname(file), target))) return call;
    const name = `hotModule${imports.length}`;
    imports.push(`import * as ${name} from '${target}';`);
    return `Promise.resolve(${name})`;
  });
  return [inlined, ...imports].join('\n');
}

/** esbuild puts modules in one chunk when the same entry points reach them, so every other module imports them all. */
export function startupPlugin(): Plugin {
  const hot = withImports(HOT_ROOTS);
  return {
    name: 'startup',
    setup(build) {
      build.onResolve({ filter: /^checkride:hot$/ }, () => ({ path: HOT_CHUNK, namespace: 'startup' }));
      build.onLoad({ filter: /./, namespace: 'startup' }, () => ({
        contents: HOT_ROOTS.map((file) => `import ${JSON.stringify(file)};`).join('\n'),
        resolveDir: '.',
      }));
      build.onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
        const text = withVersionInlined(fs.readFileSync(file, 'utf8'));
        if (BEFORE_VERSION_CHECK.test(file)) return { contents: text, loader: 'ts' };
        const source = withHotImportsInlined(withBuiltinsRequired(text), file, hot);
        return { contents: hot.has(file) ? source : `import '${HOT_CHUNK}';${source}`, loader: 'ts' };
      });

      // It opens stdout as it loads, to see whether that is a terminal. `styleFor` decides that for itself.
      build.onLoad({ filter: /\/picocolors\.js$/ }, ({ path: file }) => ({
        contents: fs.readFileSync(file, 'utf8').replace('(p.stdout || {}).isTTY', 'false'),
      }));
    },
  };
}
