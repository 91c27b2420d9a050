import { expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { project } from '../../test/support/project.ts';
import { expectGreen, expectRed } from '../../test/support/verdict.ts';
import { npmTools } from '../support/provision.ts';

const VERSIONS = ['4.1.12', '3.2.7', '2.1.9'];

test.runIf(IS_LONG_RUN).each(VERSIONS)(
  'vitest %s leaves its config and the tree alone, and fails with no tests',
  async (version) => {
    const modules = await npmTools({ vitest: version, '@vitest/coverage-v8': version });
    const coverage = { include: ['a.js'], thresholds: { lines: 0, autoUpdate: true } };
    const repo = project({
      '.gitignore': 'node_modules\n',
      'package.json': { type: 'module' },
      'checkride.config.json': { checks: { test: { args: ['--coverage'] } } },
      'vitest.config.js': `export default ${JSON.stringify({ test: { passWithNoTests: true, coverage } })};\n`,
      'a.js': 'export const a = 1;\n',
      'a.test.js': "import { test } from 'vitest';\nimport './a.js';\ntest('loads', () => {});\n",
      'coverage/notes.txt': 'Kept.\n',
    });
    await expectGreen(repo.link(['vitest', '@vitest/coverage-v8'], modules).commit(), 'test');
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(repo.json('.check/coverage/coverage-summary.json').total.lines.pct).toBe(100);
    await expectGreen(repo.write({ 'b.js': '' }), 'test', '--changed', '--base', 'HEAD');
    await expectRed(repo.remove('a.test.js'), 'test', /no test ran|No test files/);
  },
);
