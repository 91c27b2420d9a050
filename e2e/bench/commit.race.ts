import path from 'node:path';

import { test } from 'vitest';

import { mustRun, npmTools } from '../support/provision.ts';
import { CHECKRIDE, flatProject } from './projects.ts';
import { race, timeOnce } from './race.ts';

const COMMIT = ['git', 'commit', '--quiet', '--message', 'Change'];

test('a git hook', async () => {
  const [ours, theirs] = [
    await flatProject(),
    await flatProject({ '.lintstagedrc.json': { '*.ts': ['oxfmt --check', 'oxlint'] } }),
  ];
  const lintStaged = path.join(await npmTools({ 'lint-staged': '17.7.1' }), '.bin/lint-staged');
  theirs.write({ '.git/hooks/pre-commit': `#!/bin/sh\nexec '${lintStaged}'\n` });
  await mustRun(ours, [CHECKRIDE, 'hooks', 'add', 'pre-commit']);
  const original = ours.read('src/index.ts');
  race(ours, {
    name: '`git commit` of one file after a green run ÷ lint-staged',
    required: 0.5,
    rounds: 9,
    beforeRound(round) {
      for (const place of [ours, theirs]) {
        place.write({ 'src/index.ts': `${original}\nexport const ROUND: number = ${round};\n` }).git('add', '--all');
      }
      timeOnce(ours, [CHECKRIDE]);
    },
    ours: COMMIT,
    theirs: COMMIT,
    theirPlace: theirs,
  });
});
