import path from 'node:path';

import type { Answers, BlockFile, Table } from '../../model.ts';
import { managerOf, sourceCondition } from './layout.ts';

export const BUILD_CONFIG = 'tsconfig.build.json';
export const BUILD_SCRIPT: string = `tsc --build ${BUILD_CONFIG}`;

export const BUILT_EXPORT: Table = { types: './dist/index.d.ts', default: './dist/index.js' };

/** A library ships `src` too, because its source export condition points there. */
const LIB_FILES = ['dist', 'src', '!dist/.tsbuildinfo', '!**/__tests__'];

export interface NewMember {
  readonly kind: 'app' | 'lib';
  /** The path is relative to the project root. */
  readonly directory: string;
  /** The directories of the libraries that it imports. */
  readonly uses: readonly string[];
}

export function memberName({ scope }: Answers, directory: string): string {
  return `@${scope}/${path.posix.basename(directory)}`;
}

export function dependenciesOn(answers: Answers, directories: readonly string[]): Table {
  const range = managerOf(answers) === 'npm' ? '*' : 'workspace:*';
  return Object.fromEntries(directories.map((directory) => [memberName(answers, directory), range]));
}

export function referenceTo(directory: string, from: string = '.'): { path: string } {
  return { path: `${path.posix.relative(`/${from}`, `/${directory}`)}/${BUILD_CONFIG}` };
}

export function appScripts(answers: Answers): Table {
  return { start: 'node dist/main.js', dev: `node --conditions=${sourceCondition(answers)} src/main.ts` };
}

/** Returns the tsconfig that compiles one package's `src` to its `dist`. */
export function buildConfig(directory: string, uses: readonly string[]): Table {
  return {
    extends: `${path.posix.relative(`/${directory}`, '/') || '.'}/tsconfig.json`,
    compilerOptions: {
      noEmit: false,
      composite: true,
      sourceMap: true,
      inlineSources: true,
      rootDir: 'src',
      outDir: 'dist',
      tsBuildInfoFile: 'dist/.tsbuildinfo',
    },
    include: ['src'],
    exclude: ['**/__tests__'],
    ...(uses.length > 0 && { references: uses.map((used) => referenceTo(used, directory)) }),
  };
}

/** Returns the files that make a directory a member of the workspace. */
export function memberFiles(answers: Answers, { kind, directory, uses }: NewMember): BlockFile[] {
  const manifest = {
    name: memberName(answers, directory),
    version: '0.0.0',
    private: true,
    type: 'module',
    ...(kind === 'app'
      ? { scripts: appScripts(answers) }
      : {
          exports: { '.': { [sourceCondition(answers) ?? 'source']: './src/index.ts', ...BUILT_EXPORT } },
          files: LIB_FILES,
        }),
    ...(uses.length > 0 && { dependencies: dependenciesOn(answers, uses) }),
  };
  return [
    { path: `${directory}/package.json`, data: manifest, starter: true },
    { path: `${directory}/${BUILD_CONFIG}`, data: buildConfig(directory, uses), starter: true },
  ];
}
