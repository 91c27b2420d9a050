import { setTimeout as sleep } from 'node:timers/promises';

import { type Files, type Project, project } from './project.ts';

/** A custom check that runs a shell script. */
export const sh = (script: string, options: object = {}) => ({ command: 'sh', args: ['-c', script], ...options });

export function projectWith(checks: object, files: Files = {}, config: object = {}) {
  return project({ 'checkride.config.json': { ...config, checks }, ...files });
}

/** The checks of the last run that were not skipped, as `name` or `name (cached)`. */
export function ran(place: Project): string[] {
  const { checks } = place.json('.check/summary.json');
  return checks.flatMap((check: { name: string; skipped?: true; cached?: true }) =>
    check.skipped ? [] : [check.cached ? `${check.name} (cached)` : check.name],
  );
}

/** The checks of the last run that started their tool. */
export const executed = (place: Project) => ran(place).filter((name) => !name.endsWith('(cached)'));

export async function until(condition: () => unknown) {
  for (let tries = 0; !condition(); tries += 1) {
    if (tries > 6000) throw new Error(`never happened: ${String(condition)}`);
    await sleep(20);
  }
}

const TS_TOOLS = [
  'typescript',
  'oxlint',
  'oxlint-tsgolint',
  '@ast-grep/cli',
  'fallow',
  'vitest',
  '@vitest/coverage-v8',
  'markdownlint-cli2',
  'cspell',
];

/** A small clean project that uses every default tool, by detection. */
export function toolProject(files: Files = {}) {
  return project({
    '.gitignore': 'node_modules\ncoverage\ngenerated\nlogs\n.env\n',
    'package.json': { name: 'sample', type: 'module', exports: './src/index.ts', devDependencies: { vitest: '*' } },
    'tsconfig.json': {
      compilerOptions: {
        strict: true,
        module: 'preserve',
        allowImportingTsExtensions: true,
        noEmit: true,
        skipLibCheck: true,
        lib: ['es2022'],
        types: [],
      },
      include: ['src'],
    },
    '.oxlintrc.json': { categories: { correctness: 'error' } },
    'sgconfig.yml': 'ruleDirs: [rules]\n',
    'rules/no-alert.yml':
      'id: no-alert\nlanguage: TypeScript\nseverity: error\nmessage: No alert\nrule:\n  pattern: alert($A)\n',
    'fallow.toml': '',
    '.markdownlint-cli2.jsonc': { globs: ['**/*.md'], gitignore: true, ignores: ['vendor'] },
    // A short list of forbidden words spares the tests the second that the dictionaries take to load.
    'cspell.json': {
      loadDefaultConfiguration: false,
      useGitignore: true,
      ignorePaths: ['cspell.json', 'vendor', 'node_modules'],
      flagWords: ['wrold'],
      unknownWords: 'report-flagged',
    },
    'src/index.ts': "export { add } from './add.ts';\n",
    'src/add.ts': 'export const add = (a: number, b: number): number => a + b;\n',
    'test/add.test.ts':
      "import { expect, test } from 'vitest';\nimport { add } from '../src/add.ts';\ntest('adds', () => expect(add(1, 2)).toBe(3));\n",
    'README.md': '# Sample\n\nSee [the source](src/index.ts).\n',
    ...files,
  })
    .link(TS_TOOLS)
    .commit();
}
