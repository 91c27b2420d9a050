import path from 'node:path';

import { globbySync } from 'globby';

import { ADDABLE_BLOCKS } from '../../../../generators/blocks/addable.ts';
import { identifierFor, placeholderModule } from '../../../../generators/blocks/ts/apps.ts';
import { APP_RULE_FILES, packagePattern } from '../../../../generators/blocks/ts/ast-grep.ts';
import { layoutOf, managerOf } from '../../../../generators/blocks/ts/layout.ts';
import { appFiles, libraryFiles, memberName } from '../../../../generators/blocks/ts/members.ts';
import { LINE_WIDTH } from '../../../../generators/serialize.ts';
import { isDirectory, readText } from '../../../lib/fs/files.ts';
import { lineEndingOf } from '../../../lib/text.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { AppKind } from '../../../model/slots.ts';
import type { Draft } from '../../../project/draft.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import { readWorkspace } from '../../../project/workspace.ts';
import type { Addition, Generator, GeneratorContext } from './generator.ts';

function hasTestPackage(dependencies: Readonly<Record<string, unknown>>): boolean {
  return ADDABLE_BLOCKS.some(({ testPackage }) => testPackage !== undefined && dependencies[testPackage]);
}

/** Lists the packages that have a `src` directory and can run the generated test. */
function packagesOf({ root, top }: GeneratorContext): string[] {
  const at = path.join(root, top);
  const manifests = globbySync('**/package.json', { cwd: at, deep: 4, ignore: ['**/node_modules'] }).toSorted();
  const workspace = readWorkspace(at, manifests);
  return [workspace.top, ...workspace.members]
    .filter(
      ({ manifest }) => hasTestPackage(manifest.dependencies) || hasTestPackage(workspace.top.manifest.dependencies),
    )
    .map(({ directory }) => path.join(top, directory))
    .filter((directory) => isDirectory(path.join(root, directory, 'src')));
}

/** Returns the extension for the package's relative imports. `.js` resolves under every setting of `module`. */
function extensionIn({ root, top }: GeneratorContext, parentPackage: string): string {
  const configs = [parentPackage, top].map((directory) => readText(path.join(root, directory, 'tsconfig.json')));
  return /^\s*"(allowImportingTs|rewriteRelativeImport)Extensions"\s*:\s*true/m.test(configs.join('\n')) ? 'ts' : 'js';
}

/**
 * Exports the new module from `src/index.ts`, but only if the package is a library. In an app, that file is a script.
 */
function exportFromIndex(draft: Draft, parentPackage: string, identifier: string, from: string): void {
  const manifest = readPackageJson(path.join(draft.root, parentPackage))?.raw;
  if (!['exports', 'types'].some((key) => valueAt(manifest, key))) return;
  draft.edit(path.join(parentPackage, 'src/index.ts'), (text) => {
    if (text === undefined) return undefined;
    if (new RegExp(String.raw`\b${identifier}\b`).test(text)) {
      throw new UserError(
        `${path.join(parentPackage, 'src/index.ts')} already has a ${identifier}. Choose another name.`,
      );
    }
    const oneLine = `export { ${identifier} } from '${from}';`;
    const lines = oneLine.length <= LINE_WIDTH ? [oneLine] : ['export {', `  ${identifier},`, `} from '${from}';`];
    const eol = lineEndingOf(text);
    return `${text}${/(^|\n)$/.test(text) ? '' : eol}${lines.join(eol)}${eol}`;
  });
}

const module: Generator = {
  kind: 'module',
  about: 'A folder under src/, with its index.ts and a test',
  fits: (context) => packagesOf(context).length > 0,
  packages: packagesOf,
  add(context, name, parentPackage) {
    const directory = path.join(parentPackage, 'src', name);
    const identifier = identifierFor(name, 'Module');
    const extension = extensionIn(context, parentPackage);
    return {
      path: directory,
      files: [placeholderModule(directory, name, identifier, extension)],
      wire: (draft) => exportFromIndex(draft, parentPackage, identifier, `./${name}/index.${extension}`),
    };
  },
};

/** Puts the app's name after the last pattern of the rule that keeps libraries from importing apps. */
function addToAppRule(draft: Draft, app: string): void {
  const withApp = (text: string | undefined): string | undefined => {
    const last = [...(text ?? '').matchAll(/^( *- regex: ).*$/gm)].at(-1);
    if (text === undefined || !last || text.includes(packagePattern(app))) return undefined;
    const end = last.index + last[0].length;
    return `${text.slice(0, end)}${lineEndingOf(text)}${last[1]}${packagePattern(app)}${text.slice(end)}`;
  };
  for (const file of APP_RULE_FILES) draft.edit(file, withApp);
}

function addMember({ root, answers }: GeneratorContext, directory: string, kind?: AppKind): Addition {
  if (!answers) throw new UserError('Only a workspace that init created can take this.');
  const [name, packageName] = [path.basename(directory), memberName(answers, directory)];
  const sameName = globbySync(`*/${name}/package.json`, { cwd: root, ignore: ['node_modules', `${directory}/**`] })[0];
  if (sameName) throw new UserError(`${sameName} already names a package ${packageName}. Choose another name.`);
  const install = [managerOf(answers), 'install'] as const;
  if (kind) {
    const files = appFiles(answers, { kind, directory, hasStarter: kind !== 'cli' });
    return { path: directory, files, wire: (draft) => addToAppRule(draft, packageName), install };
  }
  return {
    path: directory,
    files: [...libraryFiles(answers, directory), placeholderModule(`${directory}/src`, name, identifierFor(name))],
    install,
    note: `To use it, add ${packageName} to a package's dependencies.`,
  };
}

function member(kind: string, parent: string, about: string): Generator {
  const isApp = kind === 'app';
  return {
    kind,
    about: `${about} in ${parent}/`,
    takesAppKind: isApp,
    fits: ({ answers }) => answers !== undefined && Object.values(layoutOf(answers)).includes(parent),
    add: (context, name) => addMember(context, `${parent}/${name}`, isApp ? (context.appKind ?? 'cli') : undefined),
  };
}

export const TS_GENERATORS: readonly Generator[] = [
  module,
  member('lib', 'libs', 'A library'),
  member('app', 'apps', 'A program, an API or a web app'),
  member('package', 'packages', 'An internal package'),
];
