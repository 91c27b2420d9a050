import fs from 'node:fs';
import path from 'node:path';

import { createFilesMatcher } from 'get-tsconfig';

import { isDirectory, isFile } from '../../../lib/fs/files.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import { parsedJson, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { RunContext } from '../../adapter.ts';
import { isSourceFile, tsconfigsOf } from './arguments.ts';
import { includesAll, readProject } from './projects.ts';
import { makeShadow } from './shadow.ts';

const HIDDEN = /(^|\/)\.(?=[^./])/g;

/**
 * Lists the sources, from `cwd`, that a config's `exclude` allows and tsc's wildcards still pass over: hidden ones, and
 * those that share their name with a source of another extension.
 */
function overlookedBy(config: string, { cwd, files }: RunContext): string[] {
  const sources = files.filter(isSourceFile);
  const byStem = Map.groupBy(sources, (file) => file.replace(/(\.d)?\.([cm]?)[jt]sx?$/, '.$2'));
  // A script beside its own declarations is left to those.
  const isTwin = (group: readonly string[]): boolean => group.filter((file) => !/\.d\.[cm]?ts$/.test(file)).length > 1;
  const suspects = new Set([
    ...sources.filter((file) => file.match(HIDDEN)),
    ...[...byStem.values()].filter(isTwin).flat(),
  ]);
  if (suspects.size === 0) return [];
  const shown = (name: string): string => name.replaceAll(HIDDEN, '$1_.');
  const { exclude = [], compilerOptions = {} } = readProject(config).config;
  const isWanted = createFilesMatcher({ path: config, config: { exclude: exclude.map(shown), compilerOptions } }, true);
  return [...suspects].filter((file) => isWanted(path.join(cwd, shown(file))));
}

/**
 * No flag changes which files tsc takes, and a config elsewhere would resolve types differently. So a project that
 * must have other files is checked in a copy, with a config beside its own that lists them. That leaves out another
 * checkout and, under `includeAll`, what the check's other projects have.
 */
export async function copyWithOwnFiles(
  context: RunContext,
  project: string,
  alsoReads: readonly string[],
): Promise<{ shadow: string; project: string } | undefined> {
  const named = path.resolve(context.cwd, project);
  const config = isDirectory(named) ? path.join(named, 'tsconfig.json') : named;
  // Its wildcards skip hidden directories.
  const checkouts = (await context.otherCheckouts()).filter((directory) => !/(^|\/)\./.test(directory));
  const takesAll = includesAll(config) && path.dirname(config) === context.cwd;
  const others = takesAll
    ? tsconfigsOf(context.args, context.cwd).filter((other) => other !== config && isFile(other))
    : [];
  const overlooked = takesAll ? overlookedBy(config, context).map((file) => path.join(context.cwd, file)) : [];
  if (checkouts.length + others.length + overlooked.length === 0) return undefined;

  const filesOf = async (tsconfig: string): Promise<{ files: string[]; references: unknown }> => {
    const shown = parsedJson((await context.capture(['--showConfig', '-p', tsconfig])).stdout);
    const files = stringsIn(valueAt(shown, 'files')).map((file) => path.resolve(tsconfig, '..', file));
    return { files, references: valueAt(shown, 'references') };
  };
  const [{ files: included, references }, ...theirs] = await Promise.all([filesOf(config), ...others.map(filesOf)]);
  const taken = new Set(theirs.flatMap(({ files }) => files));
  const isOwn = (file: string): boolean =>
    !taken.has(file) && !checkouts.some((checkout) => isInside(path.join(context.cwd, checkout), file));
  const own = [...new Set([...included, ...overlooked])].filter(isOwn);
  // With no listing, the config is broken, and tsc says why.
  if (included.length === 0 || own.join('\0') === included.join('\0')) return undefined;

  const top = checkoutOf(context.root);
  const shadow = fs.mkdtempSync(path.join(context.scratchDir, 'own-'));
  await makeShadow(top, shadow, alsoReads);
  const derived = path.join(shadow, path.relative(top, config), '../tsconfig.own-files.json');
  const files = own.map((file) => path.relative(path.dirname(config), file));
  fs.writeFileSync(derived, JSON.stringify({ extends: `./${path.basename(config)}`, include: [], files, references }));
  return { shadow, project: derived };
}
