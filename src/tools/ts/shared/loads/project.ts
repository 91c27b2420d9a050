import path from 'node:path';

import { parseTsconfig, type TsConfigJsonResolved } from 'get-tsconfig';

import { readText } from '../../../../lib/fs/files.ts';
import { entriesOf, statAt } from '../../../../lib/fs/lenient.ts';
import { ancestorsOf } from '../../../../lib/fs/paths.ts';
import { stringsIn } from '../../../../lib/unknown.ts';
import { tsconfigFiles } from '../tsconfig-files.ts';
import type { Resolution } from './resolver.ts';
import { jsxRuntimes } from './specifiers.ts';

/** What a tsconfig says about the files that a compiler loads. Every path is absolute. */
export interface TsProject extends Pick<Resolution, 'aliases' | 'rootDirs' | 'suffixes'> {
  readonly directory: string;
  /** The files that it is made of. */
  readonly configs: readonly string[];
  readonly files: readonly string[];
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly allowsScripts: boolean;
  /** The modules that it loads without an import. */
  readonly implied: readonly string[];
  /** The directories whose every package it may load. */
  readonly typeRoots: readonly string[];
}

function parse(tsconfig: string): TsConfigJsonResolved {
  try {
    return parseTsconfig(tsconfig);
  } catch {
    // The tool reports a broken config, and mending it runs the check again.
    return {};
  }
}

/** get-tsconfig keeps the directory of the config that has `paths` under a symbol. */
function pathsBase(options: object): string | undefined {
  return stringsIn(Object.getOwnPropertySymbols(options).map((key): unknown => Reflect.get(options, key)))[0];
}

export function readTsProject(tsconfig: string): TsProject {
  const directory = path.dirname(tsconfig);
  const configs = tsconfigFiles(tsconfig);
  // A stored plan follows the files that were read through `readText`.
  for (const file of configs) if (statAt(file)?.isFile()) readText(file);
  const { files, include, exclude, compilerOptions: options = {} } = parse(tsconfig);
  const absolute = (names: unknown, from = directory): string[] =>
    stringsIn(names).map((name) => path.resolve(from, name));
  const [baseUrl] = absolute(options.baseUrl);
  const base = baseUrl ?? pathsBase(options) ?? directory;
  const paths = Object.entries(options.paths ?? {}).map(([key, targets]) => [key, absolute(targets, base)] as const);
  const ownRoots = absolute(options.typeRoots);
  const roots = options.typeRoots
    ? ownRoots
    : ancestorsOf(directory).map((each) => path.join(each, 'node_modules/@types'));
  const types = stringsIn(options.types ?? '*');
  const typeRoots = types.includes('*') ? roots.filter((root) => options.typeRoots ?? statAt(root)) : [];
  return {
    directory,
    configs,
    files: absolute(files),
    include: absolute(include ?? (files ? [] : '**/*')),
    exclude: absolute(exclude),
    allowsScripts: options.allowJs ?? options.checkJs ?? path.basename(tsconfig) === 'jsconfig.json',
    aliases: [Object.fromEntries(paths), { '*': [baseUrl ?? [], ownRoots].flat().map((root) => `${root}/*`) }],
    rootDirs: absolute(options.rootDirs),
    suffixes: stringsIn(options.moduleSuffixes),
    implied: [
      ...types.filter((name) => name !== '*'),
      ...typeRoots.flatMap((root) => entriesOf(root).map(({ name }) => path.join(root, name))),
      ...(options.jsx ? jsxRuntimes(options.jsxImportSource ?? 'react') : []),
      ...(options.importHelpers ? ['tslib'] : []),
    ],
    typeRoots,
  };
}
