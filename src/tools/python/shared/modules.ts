// A type checker finds modules without running Python. This follows every import to each place that one could look.
import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { entriesOf, statAt } from '../../../lib/fs/lenient.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import { splitLines } from '../../../lib/text.ts';
import type { RunContext } from '../../adapter.ts';
import { ImportMemo } from '../../shared/import-memo.ts';
import { configPaths, namedPaths } from './named-paths.ts';

/** A notebook has each line of code between quotes. */
const IMPORT =
  /(?:^|[;:"])[ \t]*(?:lazy[ \t]+)?(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\((?:#.*|[^)#])*|(?:[^\n;#\\]|\\\r?\n)*)/gm;

/** The stubs that each tool brings, from `site-packages`. */
const TYPESHEDS: Readonly<Record<string, string>> = {
  mypy: 'mypy/typeshed',
  pyright: 'pyright/dist/dist/typeshed-fallback',
  basedpyright: 'basedpyright/dist/typeshed-fallback',
};

/** Dotted names. `from a import b` gives `a.b` too, since `b` may be a module. */
function importsIn(text: string): string[] {
  const names = [...text.matchAll(IMPORT)].flatMap(([, from, list = '']) => {
    const items = list
      .replaceAll(/#.*/g, '')
      .split(',')
      .flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
    return from === undefined ? items : [from, ...items.map((item) => `${from.replace(/(?<=\w)$/, '.')}${item}`)];
  });
  return [...new Set(names)];
}

const childrenOf = (directory: string): string[] => entriesOf(directory).map(({ name }) => path.join(directory, name));

class Modules {
  readonly loaded: Set<string>;
  /** The paths where a new file would change what an import finds. */
  readonly wanted = new Set<string>();
  readonly #listings = new Map<string, ReadonlySet<string>>();

  constructor(sources: readonly string[]) {
    this.loaded = new Set(sources);
  }

  namesIn(directory: string): ReadonlySet<string> {
    const names = this.#listings.get(directory) ?? new Set(entriesOf(directory).map(({ name }) => name));
    this.#listings.set(directory, names);
    return names;
  }

  /** Loads each package on the way to a module, and the module. Listings will not do, since `__pycache__` changes them. */
  find(directory: string, [name, ...rest]: readonly string[], wantsMissing: boolean): void {
    if (name === undefined) return;
    const [stem, names] = [path.join(directory, name), this.namesIn(directory)];
    const isFile = this.#load(directory, name);
    if (names.has(name)) {
      this.#load(stem, '__init__');
      if (this.namesIn(stem).has('py.typed') || path.basename(directory) === 'site-packages')
        this.wanted.add(path.join(stem, 'py.typed'));
      this.find(stem, rest, wantsMissing);
    } else if (wantsMissing && !isFile && path.basename(directory) !== 'site-packages') {
      for (const ending of ['', '.py', '.pyi']) this.wanted.add(stem + ending);
    }
  }

  #load(directory: string, name: string): boolean {
    const present = [`${name}.pyi`, `${name}.py`].filter((each) => this.namesIn(directory).has(each));
    for (const each of present) this.loaded.add(path.join(directory, each));
    if (present.length > 0) this.wanted.add(path.join(directory, `${name}.pyi`));
    return present.length > 0;
  }
}

/** The `site-packages` of the check's environment, and of any other that a config could name. */
function sitesOf({ cwd, env }: RunContext, named: readonly string[]): string[] {
  const near = named.flatMap((each) => [each, path.resolve(each, '../..'), ...childrenOf(each)]);
  const environments = [env['VIRTUAL_ENV'] ?? [], childrenOf(cwd), near]
    .flat()
    .filter((each) => statAt(`${each}/pyvenv.cfg`));
  const sites = environments.flatMap((each) => childrenOf(`${each}/lib`)).map((each) => `${each}/site-packages`);
  return [...new Set(sites)].filter((site) => statAt(site));
}

/**
 * Makes a result depend on the modules that `tool` may load from outside the project's files, and on what its configs
 * name. pylint reports its own reads, so it needs only the first step, for the imports that fail. Call this after
 * Python has run, since its first start adds `__pycache__` to a site.
 */
export function dependOnModules(context: RunContext, tool: string, configs: readonly string[]): void {
  if (!context.useCache) return;
  const { root, cwd, env } = context;
  const named = namedPaths(context, tool, configPaths(context, configs));
  const sites = sitesOf(context, named);
  const pathFiles = sites.flatMap(childrenOf).filter((file) => file.endsWith('.pth'));
  const added = [
    ...named,
    ...pathFiles.flatMap((file) =>
      splitLines(readText(file) ?? '')
        .filter((line) => /^(?!#|import\s)\S/.test(line))
        .map((line) => path.resolve(file, '..', line.trim())),
    ),
    ...['PYTHONPATH', 'MYPYPATH']
      .flatMap((name) => env[name]?.split(path.delimiter) ?? [])
      .map((each) => path.resolve(cwd, each)),
  ];
  const typesheds = sites.flatMap((site) => (TYPESHEDS[tool] ? path.join(site, TYPESHEDS[tool]) : []));
  const bundled = typesheds.flatMap((each) => [`${each}/stdlib`, ...childrenOf(`${each}/stubs`)]);
  const roots = [
    ...new Set([cwd, ...childrenOf(cwd), ...added, ...named.map((each) => `${each}/stdlib`), ...sites, ...bundled]),
  ];
  const own = new Set(context.files.filter((file) => /\.(pyi?|ipynb)$/.test(file)).map((file) => path.join(cwd, file)));
  const modules = new Modules([...own]);
  const seen = new Set<string>();
  const findAbsolute = (name: string, isOwn: boolean): void => {
    if (seen.has(name)) return;
    seen.add(name);
    const [top = '', ...rest] = name.split('.');
    for (const directory of roots) {
      const names = modules.namesIn(directory);
      if (names.has(top) || names.has(`${top}.py`) || names.has(`${top}.pyi`))
        modules.find(directory, [top, ...rest], isOwn);
      if (names.has(`${top}-stubs`)) modules.find(directory, [`${top}-stubs`, ...rest], isOwn);
    }
  };
  const memo = new ImportMemo(context.stateDir, importsIn);
  // The project's own files come first, so a name that they import is never first seen elsewhere.
  for (const file of modules.loaded) {
    if (tool === 'pylint' && !own.has(file)) break;
    for (const name of ['builtins', ...memo.of(file)]) {
      const dots = /^\.*/.exec(name)?.[0].length ?? 0;
      const parts = name.slice(dots).split('.').filter(Boolean);
      if (dots === 0) findAbsolute(name, own.has(file));
      else modules.find(path.resolve(file, '../'.repeat(dots)), parts.length > 0 ? parts : ['__init__'], false);
    }
  }
  memo.save();
  // The cache's index covers the project, and a site's listing covers each top-level name.
  const isBeyondIndex = (file: string): boolean =>
    !isInside(root, file) || sites.some((site) => file.startsWith(`${site}/`));
  const paths = [
    ...sites,
    ...pathFiles,
    ...[...modules.loaded].filter((file) => !own.has(file)),
    ...[...added, ...modules.wanted].filter(isBeyondIndex),
  ];
  for (const file of paths) context.dependsOn(file);
}
