import path from 'node:path';

import { isPathElement } from '../../../../generators/blocks/go/names.ts';
import type { BlockFile } from '../../../../generators/model.ts';
import { isDirectory } from '../../../lib/fs/files.ts';
import { isInside, relativePath } from '../../../lib/fs/paths.ts';
import { lineEndingOf } from '../../../lib/text.ts';
import { UserError } from '../../../model/errors.ts';
import { directives, mainModules } from '../../../toolchain/go-modules.ts';
import { hasFile } from './context.ts';
import type { Generator, GeneratorContext } from './generator.ts';

const KEYWORDS =
  'break case chan const continue default defer else fallthrough for func go goto if import interface map package range return select struct switch type var';
/** The go command gives each of these package names a special meaning. */
const SPECIAL = 'main init documentation';
const RESERVED: ReadonlySet<string> = new Set(`${KEYWORDS} ${SPECIAL}`.split(' '));

function packageNameOf(name: string): string {
  const packageName = name.replaceAll(/[-_]/g, '');
  if (isPathElement(name) && !/^v\d+$/.test(name) && !RESERVED.has(packageName)) return packageName;
  throw new UserError(`Go reserves "${name}". Choose another name.`);
}

function packageFiles(directory: string, name: string): BlockFile {
  return { from: 'templates/generate/go', to: directory, values: { name, package: packageNameOf(name) } };
}

/** Lists the directories of the modules, with those under `libs/` first. */
function modulesOf({ root, top }: GeneratorContext): string[] {
  const modules = mainModules({ cwd: path.join(root, top), env: {} }).filter((directory) => isInside(root, directory));
  const isLibrary = (directory: string): number => Number(directory.startsWith(path.join(top, 'libs/')));
  return modules.map((directory) => relativePath(root, directory)).toSorted((a, b) => isLibrary(b) - isLibrary(a));
}

const goPackage: Generator = {
  kind: 'package',
  about: 'A package with a test',
  fits: (context) => modulesOf(context).length > 0,
  packages: modulesOf,
  add({ here }, name, parentPackage) {
    const directory = path.join(isInside(`/${parentPackage}`, `/${here}`) ? here : parentPackage, packageNameOf(name));
    return { path: directory, files: [packageFiles(directory, name)], words: [packageNameOf(name)] };
  },
};

function firstArgument({ root }: GeneratorContext, file: string, verb: string): string | undefined {
  return directives(path.join(root, file), verb)[0]?.[0];
}

/**
 * Works out the top directory's module path, by taking a member's directory off the end of that member's module path.
 */
function pathOfTop(context: GeneratorContext): string {
  const paths = modulesOf(context).map((directory) => {
    const module = firstArgument(context, path.join(directory, 'go.mod'), 'module') ?? '';
    const suffix = path.relative(`/${context.top}`, `/${directory}`);
    const unversioned = module.replace(/\/v\d+$/, '');
    if (suffix === '') return unversioned;
    return unversioned.endsWith(`/${suffix}`) ? unversioned.slice(0, -suffix.length - 1) : undefined;
  });
  const found = paths.find(Boolean) || context.answers?.module;
  if (found) return found;
  throw new UserError(
    'No module path in go.work ends in its directory, so a new one cannot be named. Use "go mod init".',
  );
}

function withUse(text: string, directory: string): string {
  const eol = lineEndingOf(text);
  const block = /^[ \t]*use\s*\([^]*?^(?=[ \t]*\))/m.exec(text);
  const end = block ? block.index + block[0].length : text.length;
  const line = block ? `\t./${directory}` : `${text.endsWith('\n') ? '' : eol}use ./${directory}`;
  return `${text.slice(0, end)}${line}${eol}${text.slice(end)}`;
}

const goModule: Generator = {
  kind: 'module',
  about: 'A module of its own, listed in go.work',
  fits: () => true,
  add(context, name) {
    const { root, top } = context;
    const isWorkspace = hasFile(context, top, 'go.work');
    const fromTop = isDirectory(path.join(root, top, 'libs')) ? `libs/${name}` : name;
    const version = firstArgument(context, path.join(top, isWorkspace ? 'go.work' : 'go.mod'), 'go');
    const goLine = version === undefined ? '' : `go ${version}\n`;
    const directory = path.join(top, fromTop);
    const isListed = modulesOf(context).includes(directory);
    const goMod = { path: `${directory}/go.mod`, text: `module ${pathOfTop(context)}/${fromTop}\n\n${goLine}` };
    return {
      path: directory,
      files: [goMod, packageFiles(directory, name)],
      wire: (draft) =>
        draft.edit(path.join(top, 'go.work'), (text) =>
          isListed ? undefined : withUse(text ?? `${goLine}\nuse (\n\t.\n)\n`, fromTop),
        ),
      words: [packageNameOf(name)],
    };
  },
};

export const GO_GENERATORS: readonly Generator[] = [goPackage, goModule];
