// Tells a module that a build or a generator has yet to write from one that is really missing.
import path from 'node:path';

import { createPathsMatcher, parseTsconfig } from 'get-tsconfig';

import { DISK } from '../../../lib/fs/file-source.ts';
import { isDirectory, isFile, realPath } from '../../../lib/fs/files.ts';
import { ancestorsWithin, isInside } from '../../../lib/fs/paths.ts';
import { isRecord, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { isHiddenByIgnoreFile } from '../../shared/reads.ts';

/** An import, an import without types, an import for its side effects, and a `reference` comment. */
const NOT_FOUND = /^TS(2307|7016|2882|6053)$/;
const REFERENCE_NOT_BUILT = 'TS6305';

const SCRIPT_EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
const ENDINGS = ['.ts', '.tsx', '.d.ts', '.mts', '.d.mts', '.cts', '.d.cts', '.js', '.jsx', '.mjs', '.cjs'];

function exists(module: string): boolean {
  const stem = module.replace(SCRIPT_EXTENSION, '');
  return isFile(module) || ENDINGS.some((ending) => isFile(stem + ending) || isFile(`${module}/index${ending}`));
}

const isOwn = (file: string, top: string): boolean =>
  file !== top && isInside(top, file) && !path.relative(top, file).split('/').includes('node_modules');

/** A project may ignore `*.js` and still import its sources by that name, so this asks about the source. */
function isIgnored(module: string, top: string): boolean {
  const stem = module.replace(SCRIPT_EXTENSION, '');
  const files = [`${stem}.ts`, ...(stem === module ? [module, `${module}/index.ts`] : [])];
  return isOwn(module, top) && files.some((file) => isHiddenByIgnoreFile(file, top));
}

const filesIn = (target: unknown): string[] =>
  typeof target === 'object' && target !== null ? Object.values(target).flatMap(filesIn) : stringsIn(target);

/** The files that a package's `exports` or `imports` give for a name. */
function mappedFiles(table: unknown, name: string): string[] {
  const exact = valueAt(table, name);
  if (exact !== undefined || !isRecord(table)) return filesIn(exact);
  const matches = Object.entries(table).flatMap(([pattern, target]) => {
    const [start = '', end] = pattern.split('*');
    if (end === undefined || !name.startsWith(start) || !name.endsWith(end)) return [];
    return { start, target, star: name.slice(start.length, name.length - end.length) };
  });
  const [best] = matches.toSorted((left, right) => right.start.length - left.start.length);
  return best ? filesIn(best.target).map((file) => file.split('*').join(best.star)) : [];
}

const manifestIn = (directory: string): unknown => tryReadConfig(path.join(directory, 'package.json'));

const areUnwritten = (modules: readonly string[], top: string): boolean =>
  !modules.some(exists) && modules.some((module) => isIgnored(module, top));

function isUnbuiltMember(specifier: string, ancestors: readonly string[], top: string): boolean {
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  const link = ancestors.map((directory) => path.join(directory, 'node_modules', name)).find(isDirectory);
  if (link === undefined || !isOwn(realPath(link), realPath(top))) return false;
  const member = path.join(top, path.relative(realPath(top), realPath(link)));
  const manifest = manifestIn(member);
  const exported = valueAt(manifest, 'exports');
  const inMember = (file: string): string => path.join(member, file);
  if (subpath !== '') {
    const files = exported === undefined ? [subpath] : mappedFiles(exported, `.${subpath}`);
    const declarations = files.filter((file) => /\.d\.[cm]?ts$/.test(file)).map(inMember);
    if (declarations.length === 0) return areUnwritten(files.map(inMember), top);
    return !declarations.some(isFile) && declarations.some((file) => isHiddenByIgnoreFile(file, top));
  }
  const hasSubpaths = isRecord(exported) && Object.keys(exported).some((key) => key.startsWith('.'));
  const fields = ['types', 'typings', 'main'].map((key) => valueAt(manifest, key));
  const entries = filesIn([hasSubpaths ? valueAt(exported, '.') : exported, fields]).map(inMember);
  // A package may commit its scripts, and build only their declarations.
  const declarations = entries.filter((file) => /\.d\.[cm]?ts$/.test(file));
  return declarations.length > 0 ? !declarations.some(isFile) : entries.length > 0 && !entries.some(exists);
}

type Aliases = (specifier: string) => string[];

/** The aliases of every tsconfig in a directory, since a finding does not say which project it came from. */
function aliasesIn(directory: string): Aliases {
  const matchers = DISK.list(directory)
    .filter((name) => /^[jt]sconfig.*\.json$/.test(name))
    .map((name) => path.join(directory, name))
    .flatMap((tsconfig) => {
      try {
        return createPathsMatcher({ path: tsconfig, config: parseTsconfig(tsconfig) }) ?? [];
      } catch {
        // The compiler reports a broken tsconfig, if it uses it.
        return [];
      }
    });
  const imports = valueAt(manifestIn(directory), 'imports');
  return (specifier) => [
    ...matchers.flatMap((matches) => matches(specifier)),
    ...mappedFiles(imports, specifier).map((file) => path.join(directory, file)),
  ];
}

/** Makes a report incomplete if one of its errors only shows that something has not been built or generated. */
export function unlessBuildIsMissing(report: ToolReport, cwd: string): ToolReport {
  const aliases = new Map<string, Aliases>();
  const nameIn = ({ message }: Finding): string => /'([^']+)'/.exec(message)?.[1] ?? '';
  const isUnbuilt = (finding: Finding): boolean => {
    if (!NOT_FOUND.test(finding.rule) || finding.file === null) return finding.rule === REFERENCE_NOT_BUILT;
    const [top, specifier] = [checkoutOf(cwd), nameIn(finding)];
    const directory = path.dirname(path.resolve(cwd, finding.file));
    if (/^[./]/.test(specifier)) return areUnwritten([path.resolve(directory, specifier)], top);
    const ancestors = ancestorsWithin(top, directory);
    const aliased = ancestors.flatMap((each) => {
      const resolve = aliases.get(each) ?? aliasesIn(each);
      aliases.set(each, resolve);
      return resolve(specifier);
    });
    return areUnwritten(aliased, top) || isUnbuiltMember(specifier, ancestors, top);
  };
  const unbuilt = report.findings.find(isUnbuilt);
  if (!unbuilt) return report;
  const name = path.isAbsolute(nameIn(unbuilt)) ? path.relative(cwd, nameIn(unbuilt)) : nameIn(unbuilt);
  const incomplete = `${name} has not been built or generated. Build it first, and name the check that does so in this check's "needs"`;
  return { ...report, incomplete };
}
