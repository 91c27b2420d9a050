import { expect, test } from 'vitest';

import { CHECKRIDE } from '../src/cli/checkride.ts';
import { PROSECHECK } from '../src/cli/prosecheck.ts';
import * as library from '../src/index.ts';
import { project } from './support/project.ts';

const functionFor = (command: string) =>
  `run ${command || 'checks'}`.replaceAll(/[ -](.)/g, (_, letter: string) => letter.toUpperCase());

test('the library exports a function for every command, and nothing else', () => {
  const commands = [
    ...Object.keys(CHECKRIDE.commands),
    ...Object.keys(PROSECHECK.commands).map((name) => `prosecheck ${name}`),
  ];
  expect(Object.keys(library).toSorted()).toEqual([...commands.map(functionFor), 'listChecks'].toSorted());
});

test.for([
  { program: CHECKRIDE, run: library.runCompletions },
  { program: PROSECHECK, run: library.runProsecheckCompletions },
])('the library gives the script that "$program.name completions" prints', async ({ program, run }) => {
  const { stdout } = await project().cli(['completions', 'zsh'], { program });
  expect(stdout).toContain(`#compdef ${program.name}`);
  expect(await run({ shell: 'zsh', stdout: { write() {} } })).toEqual({ exitCode: 0, script: stdout });
});
