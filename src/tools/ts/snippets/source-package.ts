import fs from 'node:fs';
import path from 'node:path';

import { stringAt } from '../../../lib/unknown.ts';
import type { Package } from '../../../project/workspace.ts';
import type { Scope } from '../../adapter.ts';
import { type EntryPoint, entryPointsOf, starsIn } from '../shared/libraries.ts';
import { link } from '../shared/tarball.ts';

/** `dist/esm/a/b.js` may be built from `src/esm/a/b.ts`, `src/a/b.ts` and so on, or from the same without `src`. */
function likelySources(built: string): string[] {
  const words = built.replace(/(\.d)?\.[cm]?[jt]sx?$/, '').split('/');
  const stems = words.flatMap((_, start) =>
    ['src', 'source', 'lib', '.'].map((top) => path.posix.join(top, ...words.slice(start))),
  );
  return stems.flatMap((stem) => ['ts', 'tsx', 'mts', 'cts'].map((extension) => `${stem}.${extension}`));
}

function sourceOf({ targets }: EntryPoint, files: readonly string[]): string | undefined {
  const named = targets.map(({ file }) => file);
  const exists = (file: string): boolean =>
    file.includes('*') ? starsIn(file, files).length > 0 : files.includes(file);
  const code = named.filter((file) => /\.[cm]?[jt]sx?$|(^|\/)[^.*]*$/.test(file));
  // An entry point that git tracks is its own source: hand-written declarations, JSON, or TypeScript itself.
  const typescript = named.filter((file) => /(?<!\.d)\.[cm]?tsx?$/.test(file));
  return [...typescript, ...code.flatMap(likelySources), ...named].find(exists);
}

/** Puts a package under `consumer` whose entry points lead to the library's sources, so that nothing need be built. */
export function installSources({ cwd, files }: Scope, { directory, manifest }: Package, consumer: string): void {
  const name = stringAt(manifest.raw, 'name');
  if (name === undefined) return;
  const own = directory === '.' ? files : starsIn(`${directory}/*`, files);
  const exports = entryPointsOf(manifest.raw).map((entry) => {
    const source = sourceOf(entry, own);
    return [entry.subpath, source === undefined ? null : `./package/${source}`];
  });
  const installed = path.join(consumer, 'node_modules', name);
  link(path.join(cwd, directory), path.join(installed, 'package'));
  const table = Object.fromEntries(exports);
  fs.writeFileSync(
    path.join(installed, 'package.json'),
    JSON.stringify({ name, type: 'module', types: table['.'] ?? undefined, exports: table }),
  );
}
