import { Readable } from 'node:stream';

import { expect, test } from 'vitest';

import { runChecks } from '../../src/index.ts';
import { briefOutput } from '../../src/report/terminal/test-output.ts';
import { toolProject } from '../support/checks.ts';
import { expectExit } from '../support/exit.ts';
import { stop } from '../support/hooks.ts';
import { cleanEnv } from '../support/project.ts';
import { rerunFrom } from '../support/rerun.ts';

const ORDER = `export function order(city: string): object {
  if (city === '') throw new Error('no city');
  const fields = Array.from({ length: 80 }, (_, index) => [\`field\${index}\`, index]);
  return { ...Object.fromEntries(fields), shipping: { city } };
}
`;
const TESTS = `import { describe, expect, test } from 'vitest';
import { order } from '../src/order.ts';
describe('orders (all)', () => {
  test("ships to the buyer's $(city)", () => expect(order('Lyon')).toEqual(order('Paris')));
  test('ships nowhere', () => expect(order('')).toBeDefined());
});
`;

test('a failed comparison shows the field that differs, in the run, its full output, triage and the gate', async () => {
  const repo = toolProject({ 'src/order.ts': ORDER, 'test/order.test.ts': TESTS });
  const report = expectExit(await repo.cli(['--only', 'test']), 1);
  const diff = /- +"city": "Paris",\n\s*\+ +"city": "Lyon",/;
  expect(report).toMatch(diff);
  expect(report).toContain('thrown at src/order.ts:2');
  const fullOutput = repo.read(/full output: (.+)/.exec(report)?.[1]);
  expect(fullOutput).toMatch(diff);
  expect((await repo.cli(['triage'])).stderr).toMatch(diff);
  expect(await rerunFrom(report, repo)).toMatch(/Tests +1 failed \| 1 skipped/);

  const { reason } = await stop(repo);
  expect(reason).toMatch(diff);
  expect(reason).toContain("2 | if (city === '') throw");
  expect(reason).toContain('rerun: node_modules/.bin/vitest run test/order.test.ts -t ');

  expectExit(await repo.remove('test/order.test.ts').cli(['--only', 'test']), 0);
  expect(repo.has('.check/test.findings.txt')).toBe(false);
});

test('a finding shows its source line on a terminal only', async () => {
  const repo = toolProject({
    'src/index.ts': "\uFEFFexport { add } from './add.ts';\r\n\tdebugger; // \u001B[2J here\r\n",
  });
  const printed = async (isTTY: boolean) => {
    let text = '';
    const stderr = { isTTY, write: (piece: string) => (text += piece) };
    await runChecks({
      cwd: repo.dir,
      env: cleanEnv({ NO_COLOR: '1' }),
      only: ['lint'],
      stdin: Readable.from([]),
      stderr,
    });
    return text;
  };
  expect(await printed(true)).toContain('\n    2 | debugger; // here\n');
  expect(await printed(false)).not.toContain('2 | ');
});

test('formatting is never the root cause, and the gate says that fix mends it', async () => {
  const repo = toolProject({
    '.prettierrc.json': { singleQuote: true },
    'checkride.config.json': { checks: { format: 'prettier', test: false } },
    'src/index.ts': "export { add } from './add.ts';\ndebugger;\n// wrold\n   alert(1)\n",
  }).link(['prettier']);
  const { reason } = await stop(repo);
  expect(reason.match(/^## .*/gm).at(-1)).toBe('## format');
  expect(reason).toContain('hint: "checkride fix --only format" mends this.');
  const { causes } = JSON.parse((await repo.cli(['triage', '--json'])).stdout);
  expect(causes.map(({ check }) => check)).toEqual(['types', 'lint', 'spell', 'format']);
});

test('a long diff is cut to its changes', () => {
  const same = Array.from({ length: 40 }, (_, index) => `  same${index}`);
  expect(briefOutput([...same, '- a', '+ b', ...same].join('\n'))).toEqual([
    '  same38',
    '  same39',
    '- a',
    '+ b',
    '  same0',
    '  same1',
    '  …',
  ]);
});

test('two long values are cut where they start to differ', () => {
  const value = (city: string) => `Order { ${'field: 1, '.repeat(100)}city: "${city}" }`;
  const lines = briefOutput(`  left: ${value('Lyon')}\n right: ${value('Paris')}`);
  expect(lines).toEqual([
    expect.stringMatching(/^ left: ….*"Lyon" \}$/),
    expect.stringMatching(/^right: ….*"Paris" \}$/),
  ]);
});
