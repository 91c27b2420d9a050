import path from 'node:path';

import type { PackageManager } from '../../../src/model/slots.ts';
import type { Answers, Table } from '../../model.ts';
import { layoutOf, managerOf, workspaceGlobs } from './layout.ts';

export const BUILD_CONFIG = 'tsconfig.build.json';

/** tsc never removes the output of a source that is gone. */
export const BUILD_SCRIPT: string = `rm -rf dist && tsc --project ${BUILD_CONFIG}`;

export const BUILT_EXPORT: Table = { types: './dist/index.d.ts', default: './dist/index.js' };

/** The path of the root's tsconfig from a package's directory. */
export const rootConfigFrom = (directory: string): string =>
  `${path.posix.relative(`/${directory}`, '/') || '.'}/tsconfig.json`;

const EMIT = { noEmit: false, sourceMap: true, inlineSources: true, rootDir: 'src', outDir: 'dist' };

/**
 * Returns the tsconfig that compiles one package's `src` to its `dist`. It reads other packages from their sources, as
 * the check does, so it needs no references and no order.
 */
export function buildConfig(directory: string): Table {
  return { extends: rootConfigFrom(directory), compilerOptions: EMIT, include: ['src'], exclude: ['**/__tests__'] };
}

const IN_EACH_MEMBER: Readonly<Record<PackageManager, string>> = {
  pnpm: 'pnpm --recursive --if-present run build',
  npm: 'npm run build --workspaces --if-present',
  yarn: 'yarn workspaces foreach --all run build',
  bun: 'bun run --workspaces --if-present build',
};

export const buildOfMembers = (answers: Answers): string => IN_EACH_MEMBER[managerOf(answers)];

/** Each takes a script's name, and runs it in all the apps at once. None names an app, so any can be deleted. */
const IN_ALL_APPS: Readonly<Record<PackageManager, (script: string) => string>> = {
  pnpm: (script) => `pnpm --recursive --parallel --if-present run ${script}`,
  // npm runs one workspace at a time, and a server never ends.
  npm: (script) =>
    `ls -d apps/*/package.json | xargs -n 1 dirname | xargs -P 0 -I {} npm run ${script} --if-present -w {} --`,
  yarn: (script) => `yarn workspaces foreach --all --parallel --interlaced --jobs unlimited run ${script}`,
  bun: (script) => `bun run --workspaces --if-present ${script}`,
};

export const inAllApps = (answers: Answers, script: 'dev' | 'start'): string => IN_ALL_APPS[managerOf(answers)](script);

/**
 * The members that 0.1.0 wrote have no build script, and belong to the user. So the root of such a workspace builds them
 * by project references.
 */
export function buildByReferences(answers: Answers): { config: Table; script: string } {
  const { apps, libs, hasRootSources } = layoutOf(answers);
  const members = [`${libs}/duration`, ...(apps ? [`${apps}/cli`] : [])];
  const references = members.map((directory) => ({ path: `${directory}/${BUILD_CONFIG}` }));
  const compilerOptions = { ...EMIT, composite: true, tsBuildInfoFile: 'dist/.tsbuildinfo' };
  const own = { ...buildConfig('.'), compilerOptions, include: ['src', 'src/**/*.json'] };
  const outputs = `{.,${workspaceGlobs(answers).join()}}/dist`;
  const clean = `node -e "for (const dist of fs.globSync('${outputs}')) fs.rmSync(dist, { recursive: true })"`;
  return {
    config: { ...(hasRootSources ? own : { files: [] }), references },
    script: `${clean} && tsc --build ${BUILD_CONFIG} && ${buildOfMembers(answers)}`,
  };
}
