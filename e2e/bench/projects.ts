import fs from 'node:fs';

import { MANAGER_PINS } from '../../generators/blocks/ts/versions.ts';
import type { Files, Project } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { mustRun } from '../support/provision.ts';

const TURBO_VERSION = '2.11.18';

export const CHECKRIDE = 'node_modules/.bin/checkride';

export const turbo = (tasks: string[]) => ['node_modules/.bin/turbo', 'run', ...tasks, '--output-logs=errors-only'];

const SOURCES = ['src/**/*.ts', 'package.json', 'tsconfig.json'];
const ALL_CODE = [...SOURCES, 'test/**/*.ts', 'test/tsconfig.json', 'vitest.config.ts'];

/** A task for each tool, with inputs that are as tight as they can be and never lead into `node_modules`. */
const TASKS: Record<string, [script: string, inputs: string[]]> = {
  types: ['tsc --noEmit', SOURCES],
  'types-of-tests': ['tsc --project test', ALL_CODE],
  lint: ['oxlint', [...ALL_CODE, '.oxlintrc.json']],
  struct: ['ast-grep scan', [...ALL_CODE, 'sgconfig.yml', 'rules/**']],
  dead: ['fallow dead-code', [...ALL_CODE, 'fallow.toml']],
  docs: ['markdownlint-cli2', ['*.md', 'docs/**/*.md', '.markdownlint-cli2.jsonc']],
  spell: ['cspell lint --no-progress', ['$TURBO_DEFAULT$']],
  test: ['vitest run', ALL_CODE],
};

export const TASK_NAMES = Object.keys(TASKS);

export function editJson(place: Project, file: string, change: (value: Record<string, never>) => object) {
  place.write({ [file]: { ...place.json(file), ...change(place.json(file)) } });
}

const stockSpelling = ({ words, files, ignorePaths, ignoreRegExpList, useGitignore }: Record<string, unknown>) => ({
  words,
  files,
  ignorePaths,
  ignoreRegExpList,
  useGitignore,
});

async function installTurbo(place: Project, scripts: Record<string, string>, tasks: object) {
  place.env = {
    ...place.env,
    TURBO_TELEMETRY_DISABLED: '1',
    TURBO_NO_UPDATE_NOTIFIER: '1',
    pnpm_config_verify_deps_before_run: 'false',
  };
  editJson(place, 'package.json', (manifest) => ({
    // Turborepo needs it.
    packageManager: `pnpm@${MANAGER_PINS.pnpm.version}`,
    scripts: { ...Object(manifest.scripts), ...scripts, turbo: 'turbo run' },
    devDependencies: { ...Object(manifest.devDependencies), turbo: TURBO_VERSION },
  }));
  editJson(place, 'cspell.json', ({ words }) => ({ words: [words, 'turbo', 'sgconfig'].flat() }));
  place.write({
    'turbo.json': { tasks },
    '.gitignore': `${place.read('.gitignore')}.turbo\n`,
    'cspell.stock.json': stockSpelling(place.json('cspell.json')),
  });
  await mustRun(place, ['pnpm', 'install', '--no-frozen-lockfile']);
  return place.commit();
}

/** A new flat project with both programs installed. The task `spell-stock` is cspell with its default dictionaries. */
export async function flatProject(files: Files = {}) {
  const place = (await generatedProject('flat')).write(files);
  const tasks = Object.entries({
    ...TASKS,
    'spell-stock': ['cspell lint --no-progress --no-config-search --config cspell.stock.json', ['$TURBO_DEFAULT$']],
  });
  const scripts = Object.fromEntries(tasks.map(([name, [script]]) => [name, String(script)]));
  return installTurbo(place, scripts, Object.fromEntries(tasks.map(([name, [, inputs]]) => [name, { inputs }])));
}

const partName = (index: number) => `part${index}`;

/** Modules of ten files each, the first `tests` of them with a test file. */
export function modules(sourceFiles: number, tests: number): Files {
  const names = Array.from({ length: sourceFiles / 10 }, (_, index) => partName(index));
  const steps = Array.from({ length: 9 }, (_, index) => `step${index}`);
  const filesOf = (name: string, index: number) => [
    ...steps.map((step) => [
      `src/${name}/${step}.ts`,
      `/** Adds a fixed amount to a total. */\nexport function ${step}(total: number): number {\n  return total + 1;\n}\n`,
    ]),
    [
      `src/${name}/index.ts`,
      `${steps.map((step) => `import { ${step} } from './${step}.ts';\n`).join('')}\nexport function ${name}(total: number): number {\n  return ${steps.join('(')}(total${')'.repeat(steps.length)};\n}\n`,
    ],
    ...(index < tests
      ? [
          [
            `src/${name}/__tests__/${name}.test.ts`,
            `import { expect, test } from 'vitest';\n\nimport { ${name} } from '../index.ts';\n\ntest('adds nine', () => {\n  expect(${name}(1)).toBe(10);\n});\n`,
          ],
        ]
      : []),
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

/** Twenty packages. Turborepo has a task for each tool in each, and runs the tools that judge the whole repository once. */
export async function monorepoProject() {
  const place = await generatedProject('monorepo');
  for (let index = 0; index < 18; index += 1) await mustRun(place, [CHECKRIDE, 'generate', 'lib', partName(index)]);
  const packages = ['apps', 'libs'].flatMap((group) =>
    fs.readdirSync(place.path(group)).map((name) => `${group}/${name}`),
  );
  for (const directory of packages) {
    place.write({ [`${directory}/tsconfig.json`]: { extends: '../../tsconfig.json', include: ['src'] } });
    const scripts = {
      types: 'tsc --noEmit',
      lint: `cd ../.. && oxlint ${directory}`,
      spell: `cd ../.. && cspell lint --no-progress ${directory}`,
      test: `cd ../.. && vitest run ${directory} --coverage.include=${directory}/src --coverage.reportsDirectory=${directory}/.turbo/coverage`,
    };
    editJson(place, `${directory}/package.json`, (manifest) => ({
      scripts: { ...Object(manifest.scripts), ...scripts },
    }));
  }
  const inPackages = ['types', 'lint', 'spell', 'test'].map((name) => [name, { dependsOn: ['transit'] }]);
  const code = ['apps/*/src/**', 'libs/*/src/**', 'test/**'];
  const atRoot = ['types-of-tests', 'struct', 'dead', 'docs'];
  const rootTasks = atRoot.map((name) => [`//#${name}`, { inputs: name === 'docs' ? TASKS.docs[1] : code }]);
  const scripts = Object.fromEntries(atRoot.map((name) => [name, TASKS[name][0]]));
  return installTurbo(place, scripts, {
    ...Object.fromEntries([...inPackages, ...rootTasks]),
    transit: { dependsOn: ['^transit'] },
  });
}

/** Each call leaves the file as no earlier run has seen it. */
export function editor(place: Project, file: string) {
  let edits = 0;
  return () =>
    fs.appendFileSync(
      place.path(file),
      file.endsWith('.md') ? `\nEdit ${(edits += 1)}.\n` : `// Edit ${(edits += 1)}.\n`,
    );
}
