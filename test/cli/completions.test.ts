import { expect, test } from 'vitest';

import { CHECKRIDE } from '../../src/cli/checkride.ts';
import { flagsOf } from '../../src/cli/flags.ts';
import { PROSECHECK } from '../../src/cli/prosecheck.ts';
import { project } from '../support/project.ts';

const cases = [CHECKRIDE, PROSECHECK].flatMap((program) =>
  ['bash', 'zsh', 'fish'].map((shell) => ({ program, shell })),
);

test.for(cases)('$program.name completions $shell names every listed command and flag', async ({ program, shell }) => {
  const { exitCode, stdout } = await project().cli(['completions', shell], { program });
  const listed = Object.entries(program.commands).filter(([name, { summary }]) => summary || name === '');
  const flags = await Promise.all(
    listed.map(async ([, { load }]) => flagsOf((await load()).command).map(({ name }) => name)),
  );
  const missing = [...listed.flatMap(([name]) => name.split(' ')), ...flags.flat()].filter(
    (word) => !stdout.includes(word),
  );
  expect([exitCode, missing]).toEqual([0, []]);
});

test.for([[[]], [['csh']], [['bash', 'zsh']]])('completions %j is exit 2', async ([words]) => {
  expect(await project().cli(['completions', ...words])).toEqual({
    exitCode: 2,
    stdout: '',
    stderr: 'checkride: Name one shell: checkride completions bash|zsh|fish\n',
  });
});
