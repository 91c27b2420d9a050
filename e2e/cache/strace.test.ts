import fs from 'node:fs';

import { expect, test } from 'vitest';

import { listed } from '../../test/support/cache.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { BIN, project } from '../../test/support/project.ts';
import { alternates } from '../adopt/tools.ts';
import { mustRun, npmTools } from '../support/provision.ts';

const FILES = {
  '.gitignore': 'node_modules\n',
  'package.json': { type: 'module' },
  'tsconfig.json': { extends: './config/base.json' },
  'config/base.json': { compilerOptions: { paths: { '@/*': ['../src/*'] } } },
  'config/rules.js': 'export default {};\n',
  'eslint.config.js': "import rules from './config/rules.js';\nexport default [{ rules }];\n",
  'vitest.config.js':
    "import test from './config/test.js';\nexport default { test, resolve: { tsconfigPaths: true } };\n",
  'config/test.js': "export default { environment: 'jsdom', coverage: { enabled: true, include: ['src/*.ts'] } };\n",
  'a.test.ts': `import { execSync } from 'node:child_process';\nimport { test } from 'vitest';\nimport '@/a';\nimport './data.txt?raw';\nimport './a.css';\ntest('a', () => void execSync('node child.js'));\n`,
  'src/a.ts': "export * from './b';\n",
  'src/b/index.ts': 'export const b = 1;\n',
  'src/idle.ts': 'export const idle = 1;\n',
  'child.js': "import './data.json' with { type: 'json' };\n",
  'data.json': {},
  'data.txt': '',
  'a.css': '',
};

/** The files in the project that the tool and all its descendants opened for reading. */
function filesOpened(trace: string, tool: RegExp, root: string) {
  const pids = new Set<string>();
  const lines = trace.split('\n').map((line) => /^(\d+) +(.*)/.exec(line)?.slice(1) ?? ['', '']);
  for (const [pid, call] of lines) {
    if (call.startsWith('execve(') && tool.test(call)) pids.add(pid);
    const child = /^(?:<\.\.\. )?(?:clone3?|v?fork)\b.* = (\d+)$/.exec(call)?.[1];
    if (child && pids.has(pid)) pids.add(child);
  }
  const opened = lines.flatMap(([pid, call]) =>
    pids.has(pid) && /^open(at)?\(.*O_RDONLY/.test(call) ? (/"([^"]+)"/.exec(call)?.[1] ?? []) : [],
  );
  const files = opened.map((file) => (file.startsWith('/') ? file : `${root}/${file}`));
  return [...new Set(files)].filter(
    (file) =>
      file.startsWith(`${root}/`) &&
      !/\/\.(check|git|vite.*)\//.test(file) &&
      fs.statSync(file, { throwIfNoEntry: false })?.isFile(),
  );
}

test.runIf(IS_LONG_RUN && process.platform === 'linux').each([
  ['test', /vitest/, () => npmTools({ vitest: '5.1.2', '@vitest/coverage-v8': '5.1.2', jsdom: '26.1.0' })],
  ['lint', /eslint/, () => alternates('current')],
])('an edit of any file that the kernel saw %s open makes it run again', async (name, tool, modules) => {
  const repo = project({ ...FILES, 'checkride.config.json': { checks: { test: 'vitest', lint: 'eslint' } } });
  fs.cpSync(await modules(), repo.path('node_modules'), { recursive: true, verbatimSymlinks: true });
  const strace = ['strace', '-f', '-qq', '-s', '4096', '-e', 'trace=%process,open,openat', '-o', '../trace'];
  await mustRun(repo.commit(), [...strace, process.execPath, BIN, '--only', name]);
  const files = filesOpened(repo.read('../trace'), tool, repo.dir);
  expect(files.length).toBeGreaterThan(100);

  const missed = [];
  for (const file of files) {
    const { size } = fs.statSync(file);
    fs.appendFileSync(file, '\n');
    if ((await listed(repo, name, '--only', name)).action === 'cached') missed.push(file.slice(repo.dir.length + 1));
    fs.truncateSync(file, size);
  }
  expect([missed, (await listed(repo, name)).action]).toEqual([[], 'cached']);
});
