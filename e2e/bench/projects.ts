import fs from 'node:fs';

import { MANAGER_PINS } from '../../generators/blocks/ts/versions.ts';
import { type Files, type Project, tempDir } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { mustRun } from '../support/provision.ts';

const TURBO_VERSION = '2.11.18';
const VITE_PLUS_VERSION = '1.12.0';

export const CHECKRIDE = 'node_modules/.bin/checkride';

export const turbo = (tasks: string[]) => ['node_modules/.bin/turbo', 'run', ...tasks, '--output-logs=errors-only'];

export const VITE_TASK = ['node_modules/.bin/vp', 'run', '--cache', 'all'];

const SOURCES = ['src/**/*.ts', 'package.json', 'tsconfig.json'];
const ALL_CODE = [...SOURCES, 'test/**/*.ts', 'test/tsconfig.json', 'vitest.config.ts'];

/** A task for each tool, with inputs that are as tight as they can be and never lead into `node_modules`. */
const TASKS: Record<string, [script: string, inputs: string[]]> = {
  types: ['tsc --noEmit', SOURCES],
  'types-of-tests': ['tsc --project test', ALL_CODE],
  format: ['oxfmt --check', ['$TURBO_DEFAULT$']],
  lint: ['oxlint', [...ALL_CODE, '.oxlintrc.json']],
  struct: ['ast-grep scan', [...ALL_CODE, 'sgconfig.yml', 'rules/**']],
  dead: ['fallow dead-code', [...ALL_CODE, 'fallow.toml']],
  docs: ['markdownlint-cli2', ['*.md', 'docs/**/*.md', '.markdownlint-cli2.yaml']],
  spell: ['cspell lint --no-progress', ['$TURBO_DEFAULT$']],
  test: ['vitest run', ALL_CODE],
};

export const TASK_NAMES = Object.keys(TASKS);

export function editJson(place: Project, file: string, change: (value: Record<string, never>) => object) {
  place.write({ [file]: { ...place.json(file), ...change(place.json(file)) } });
}

export async function formatAndCommit(place: Project) {
  await mustRun(place, ['node_modules/.bin/oxfmt']);
  return place.commit();
}

const stockSpelling = ({ words, files, ignorePaths, ignoreRegExpList, useGitignore }: Record<string, unknown>) => ({
  words,
  files,
  ignorePaths,
  ignoreRegExpList,
  useGitignore,
});

async function installPeer(place: Project, scripts: Record<string, string>, packages: Record<string, string>) {
  editJson(place, 'package.json', (manifest) => ({
    // Both peers need it.
    packageManager: `pnpm@${MANAGER_PINS.pnpm.version}`,
    scripts: { ...Object(manifest.scripts), ...scripts },
    devDependencies: { ...Object(manifest.devDependencies), ...packages },
  }));
  editJson(place, 'cspell.json', ({ words }) => ({ words: [words, 'turbo', 'sgconfig'].flat() }));
  place.write({ 'cspell.stock.json': stockSpelling(place.json('cspell.json')) });
  await mustRun(place, ['pnpm', 'install', '--no-frozen-lockfile']);
  return formatAndCommit(place);
}

function installTurbo(place: Project, scripts: Record<string, string>, tasks: object) {
  place.env = { ...place.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };
  place.write({ 'turbo.json': { tasks }, '.gitignore': `${place.read('.gitignore')}.turbo\n` });
  return installPeer(place, { ...scripts, turbo: 'turbo run' }, { turbo: TURBO_VERSION });
}

/** Tools keep caches in the temporary directory too, so each project has its own. */
async function isolatedProject(shape: string) {
  const place = await generatedProject(shape);
  place.env = { ...place.env, TMPDIR: tempDir('tmp'), pnpm_config_verify_deps_before_run: 'false' };
  return place;
}

/** A new flat project. Its tests have a coverage floor. */
export async function flatProject(files: Files = {}) {
  return formatAndCommit((await isolatedProject('flat')).write(files));
}

const scriptsOf = (tasks: typeof TASKS) =>
  Object.fromEntries(Object.entries(tasks).map(([name, [script]]) => [name, script]));

/** Gives a flat project to Turborepo. The task `spell-stock` is cspell with its default dictionaries. */
export function withTurbo(place: Project) {
  const tasks: typeof TASKS = {
    ...TASKS,
    'spell-stock': ['cspell lint --no-progress --no-config-search --config cspell.stock.json', ['$TURBO_DEFAULT$']],
  };
  const inputs = Object.entries(tasks).map(([name, [, globs]]) => [name, { inputs: globs }]);
  return installTurbo(place, scriptsOf(tasks), Object.fromEntries(inputs));
}

/** Gives a flat project to Vite Task, which finds each script's inputs by watching it. */
export function withViteTask(place: Project) {
  const config = { run: { tasks: { all: { command: 'true', dependsOn: TASK_NAMES } } } };
  place.write({ 'vite.config.ts': `export default ${JSON.stringify(config)};\n` });
  return installPeer(place, { ...scriptsOf(TASKS), vp: 'vp run' }, { 'vite-plus': VITE_PLUS_VERSION });
}

const partName = (index: number) => `part${index}`;

/** Modules that each have an index, a file for each step, and a test file. */
export function modules(count: number, stepCount = 9): Files {
  const names = Array.from({ length: count }, (_, index) => partName(index));
  const steps = Array.from({ length: stepCount }, (_, index) => `step${index}`);
  const filesOf = (name: string) => [
    ...steps.map((step) => [
      `src/${name}/${step}.ts`,
      `/** Adds a fixed amount to a total. */\nexport function ${step}(total: number): number {\n  return total + 1;\n}\n`,
    ]),
    [
      `src/${name}/index.ts`,
      `${steps.map((step) => `import { ${step} } from './${step}.ts';\n`).join('')}\nexport function ${name}(total: number): number {\n  return ${steps.join('(')}(total${')'.repeat(steps.length)};\n}\n`,
    ],
    [
      `src/${name}/__tests__/${name}.test.ts`,
      `import { expect, test } from 'vitest';\n\nimport { ${name} } from '../index.ts';\n\ntest('adds each step', () => {\n  expect(${name}(1)).toBe(${stepCount + 1});\n});\n`,
    ],
  ];
  const index = [
    `export { formatDuration, parseDuration } from './duration/index.ts';\n`,
    ...names.map((name) => `export { ${name} } from './${name}/index.ts';\n`),
  ].join('');
  return { ...Object.fromEntries(names.flatMap(filesOf)), 'src/index.ts': index };
}

export function dataFiles(count: number): Files {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `data/${Math.floor(index / 100)}/${index}.json`,
      `{ "count": ${index} }\n`,
    ]),
  );
}

/** Twenty packages. */
export async function monorepoProject() {
  const place = await isolatedProject('monorepo');
  for (let index = 0; index < 18; index += 1) await mustRun(place, [CHECKRIDE, 'generate', 'lib', partName(index)]);
  await mustRun(place, ['pnpm', 'install', '--no-frozen-lockfile']);
  return place.commit();
}

/** Turborepo gets a task for each tool in each package, and runs the tools that judge the whole repository once. */
export function withTurboInPackages(place: Project) {
  const packages = ['apps', 'libs'].flatMap((group) =>
    fs.readdirSync(place.path(group)).map((name) => `${group}/${name}`),
  );
  for (const directory of packages) {
    place.write({ [`${directory}/tsconfig.json`]: { extends: '../../tsconfig.json', include: ['src'] } });
    const scripts = {
      types: 'tsc --noEmit',
      format: `cd ../.. && oxfmt --check ${directory}`,
      lint: `cd ../.. && oxlint ${directory}`,
      spell: `cd ../.. && cspell lint --no-progress ${directory}`,
      // These floors are for the whole project, and one app alone is below them.
      test: `cd ../.. && vitest run ${directory} --coverage.thresholds.branches=0 --coverage.thresholds.statements=0 --coverage.include=${directory}/src --coverage.reportsDirectory=${directory}/.turbo/coverage`,
    };
    editJson(place, `${directory}/package.json`, (manifest) => ({
      scripts: { ...Object(manifest.scripts), ...scripts },
    }));
  }
  const inPackages = ['types', 'format', 'lint', 'spell', 'test'].map((name) => [name, { dependsOn: ['transit'] }]);
  const code = ['apps/*/src/**', 'libs/*/src/**', 'test/**'];
  const atRoot = ['types-of-tests', 'struct', 'dead', 'docs'];
  const rootTasks = atRoot.map((name) => [`//#${name}`, { inputs: name === 'docs' ? TASKS.docs[1] : code }]);
  const scripts = Object.fromEntries(atRoot.map((name) => [name, TASKS[name][0]]));
  return installTurbo(place, scripts, {
    ...Object.fromEntries([...inPackages, ...rootTasks]),
    transit: { dependsOn: ['^transit'] },
  });
}
