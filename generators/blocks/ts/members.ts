import path from 'node:path';

import { compareText } from '../../../src/lib/text.ts';
import type { Answers, BlockFile, Table } from '../../model.ts';
import { appPackage, type NewApp } from './apps.ts';
import { BUILD_CONFIG, BUILD_SCRIPT, buildConfig, BUILT_EXPORT } from './build.ts';
import { managerOf, sourceCondition } from './layout.ts';

export function memberName({ scope }: Answers, directory: string): string {
  return `@${scope}/${path.posix.basename(directory)}`;
}

export function dependencyOn(answers: Answers, name: string | undefined): Record<string, string> {
  return name?.startsWith('@') ? { [name]: managerOf(answers) === 'npm' ? '*' : 'workspace:*' } : {};
}

/** Puts a table of dependencies in the order that package managers keep. An empty one is left out. */
export function dependencyTable(versions: Table): Table | undefined {
  const entries = Object.entries(versions).toSorted(([left], [right]) => compareText(left, right));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Yarn runs only the programs of a member's own dependencies, unless it is told to look at the top. */
function withRootTools(answers: Answers, scripts: Table): Table {
  if (managerOf(answers) !== 'yarn') return scripts;
  return { ...scripts, build: String(scripts['build']).replace(/\btsc\b/, 'yarn run --top-level tsc') };
}

function manifestOf(answers: Answers, directory: string, fields: Table, isPublished: boolean = false): BlockFile {
  const identity = isPublished ? { version: '0.1.0', license: answers.license } : { version: '0.0.0', private: true };
  const data = { name: memberName(answers, directory), ...identity, type: 'module', ...fields };
  return { path: `${directory}/package.json`, data, starter: true };
}

/** What a package needs to be published, beyond its exports. */
export const PUBLISHING: Table = { sideEffects: false, publishConfig: { access: 'public' } };

/** Returns the files that make a directory a library of the workspace, less its sources. */
export function libraryFiles(answers: Answers, directory: string, isPublished: boolean = false): BlockFile[] {
  const { build } = withRootTools(answers, { build: BUILD_SCRIPT });
  const fields = {
    exports: { '.': { [sourceCondition(answers) ?? 'source']: './src/index.ts', ...BUILT_EXPORT } },
    // It ships `src` too, because its source condition points there.
    files: ['dist', 'src', '!**/__tests__'],
    ...(isPublished && PUBLISHING),
    scripts: { build, ...(isPublished && { prepack: build }) },
  };
  return [
    manifestOf(answers, directory, fields, isPublished),
    { path: `${directory}/${BUILD_CONFIG}`, data: buildConfig(directory), starter: true },
  ];
}

/** Returns all the files of an app that is a member of the workspace. */
export function appFiles(answers: Answers, app: NewApp): BlockFile[] {
  const { files, scripts, dependencies, devDependencies } = appPackage(answers, app);
  const fields = {
    scripts: withRootTools(answers, scripts),
    dependencies: dependencyTable({ ...dependencies, ...dependencyOn(answers, app.library) }),
    devDependencies: dependencyTable(devDependencies),
  };
  return [manifestOf(answers, app.directory, fields), ...files];
}
