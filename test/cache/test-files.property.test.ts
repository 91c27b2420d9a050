import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { IS_LONG_RUN } from '../support/long-run.ts';
import { type Project, project } from '../support/project.ts';

const SEEDS = IS_LONG_RUN ? [1, 2, 3] : [1];
const STEPS = IS_LONG_RUN ? 25 : 4;

const testOf = (imports: string, value: string) =>
  `import { expect, test } from 'vitest';\n${imports}\ntest('is odd', async () => expect(Number(${value}) % 2).toBe(1));\n`;
const sourceOf = (value: number) =>
  `export default function get() {\n  if (${value} > 4) {\n    return ${value};\n  }\n  return ${value} + 0;\n}\n`;

const FILES = {
  '.gitignore': 'node_modules\n',
  'package.json': { type: 'module' },
  'checkride.config.json': { checks: { test: 'vitest' } },
  'vitest.config.js': `export default ${JSON.stringify({ test: { pool: 'threads', coverage: { enabled: true, reportOnFailure: true, include: ['src/**'], thresholds: { lines: 40 } } } })};\n`,
  'import.test.js': testOf("import get from './src/value';\nimport dep from 'dep';", 'get() * dep'),
  'outside.test.js': testOf(
    "import fs from 'node:fs';\nimport get from './src/other.js';",
    "fs.readFileSync('../outside', 'utf8') * get() * (process.env.GAUGE ?? 1)",
  ),
  'child.test.js': testOf("import { execSync } from 'node:child_process';", "execSync('node child.js')"),
  'child.js': "import get from './src/other.js';\nconsole.log(String(get()));\n",
  'src/value/index.js': sourceOf(1),
  'src/other.js': sourceOf(1),
  'node_modules/dep/index.js': 'module.exports = 1;\n',
  '../outside': '1',
};

/** An even number makes the tests that meet it fail. */
const CHANGES: Record<string, (repo: Project, value: number) => unknown> = {
  source: (repo, value) => repo.write({ 'src/value/index.js': sourceOf(value) }),
  sourceOfChild: (repo, value) => repo.write({ 'src/other.js': sourceOf(value) }),
  dependency: (repo, value) => repo.write({ 'node_modules/dep/index.js': `module.exports = ${value};\n` }),
  outside: (repo, value) => repo.write({ '../outside': String(value) }),
  resolution: (repo, value) =>
    repo.has('src/value.js') ? repo.remove('src/value.js') : repo.write({ 'src/value.js': sourceOf(value) }),
  untested: (repo, value) =>
    repo.has('src/idle.js') ? repo.remove('src/idle.js') : repo.write({ 'src/idle.js': sourceOf(value) }),
  test: (repo, value) =>
    repo.has('new.test.js') ? repo.remove('new.test.js') : repo.write({ 'new.test.js': testOf('', String(value)) }),
  variable: (repo, value) => (repo.env.GAUGE = String(value)),
  commit: (repo) => repo.commit(),
};

test.for(SEEDS)(
  'after any changes, reused test files give the verdict, failures and coverage of a whole run (seed %i)',
  { timeout: 7_200_000 },
  async (seed) => {
    const repo = project(FILES).link(['vitest', '@vitest/coverage-v8']).commit();
    // The fresh runs go elsewhere, so that they cannot mend the cache.
    const out = '../out';
    const run = async (directory: string, ...flags: string[]) => {
      const { exitCode, stderr } = await repo.cli(['--only', 'test', ...flags]);
      const findings = stderr.split('\n').filter((line) => /^ {2}(\S+\.js:|coverage )/.test(line));
      return { exitCode, findings, coverage: repo.json(`${directory}/coverage/coverage-summary.json`) };
    };
    const step = fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.constantFrom(1, 2, 3, 5, 6, 7));
    let reused = 0;
    await run('.check');
    for (const [index, [change, value]] of (await fc.sample(step, { seed, numRuns: STEPS })).entries()) {
      CHANGES[change](repo, value);
      expect(await run('.check'), `step ${index}: ${change} ${value}`).toEqual(
        await run(out, '--no-cache', '--out', repo.path(out)),
      );
      reused += repo.check('test').test_files.reused;
    }
    expect(reused).toBeGreaterThanOrEqual(STEPS);
  },
);
