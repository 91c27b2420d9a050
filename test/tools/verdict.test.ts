import { expect, test } from 'vitest';

import type { Finding } from '../../src/model/finding.ts';
import type { Adapter, ToolReport } from '../../src/tools/adapter.ts';
import { verdictOf } from '../../src/tools/verdict.ts';

const finding = (more: Partial<Finding> = {}): Finding => ({
  file: 'a.ts',
  line: 1,
  rule: 'rule',
  message: 'message',
  gates: true,
  ...more,
});

function verdict(exitCode: number, more: Partial<Adapter>, text = 'report') {
  const adapter: Adapter = {
    name: 'tool',
    slot: 'lint',
    description: '',
    detect: {},
    output: { from: 'stdout', format: 'text' },
    ...more,
  };
  return verdictOf(adapter, { text, stderr: '', exitCode, args: [], cwd: '/project/web' }, '/project');
}

const [error, warning] = [finding(), finding({ gates: false })];

test.each<[number, ToolReport, boolean, string | undefined]>([
  [0, { findings: [] }, true, undefined],
  [0, { findings: [warning] }, true, undefined],
  [0, { findings: [warning, error] }, false, undefined],
  [1, { findings: [warning, error] }, false, undefined],
  [1, { findings: [warning] }, false, 'tool exited with code 1, and no finding says why'],
  [2, { findings: [error] }, false, 'tool crashed with exit code 2'],
  [0, { findings: [], incomplete: 'it stopped' }, false, 'it stopped'],
  [1, { findings: [error], incomplete: 'it stopped' }, false, 'it stopped'],
])('exit code %i with %j', (exitCode, report, passed, reason) => {
  expect(verdict(exitCode, { parse: () => report })).toMatchObject({ passed, reason, isRecognized: true });
});

test('an adapter names the exit codes that mean findings', () => {
  const adapter = { parse: () => ({ findings: [error] }), findingExitCodes: [2] };
  expect([verdict(2, adapter).reason, verdict(1, adapter).reason]).toEqual([
    undefined,
    'tool crashed with exit code 1',
  ]);
});

test('without a parser the exit code decides', () => {
  expect(verdict(0, {})).toEqual({ passed: true, findings: [], isRecognized: true });
  expect(verdict(3, {})).toEqual({ passed: false, findings: [], isRecognized: true, reason: 'exited with code 3' });
});

test.each([
  [new SyntaxError('bad'), 'text', 'printed no report'],
  [new Error('bad'), ' \n', 'printed no report'],
  [new Error('odd line'), 'text', 'printed output that checkride does not recognize (odd line)'],
])('output that makes the parser throw %s fails, even with exit code 0', (thrown, text, cause) => {
  const parse = () => {
    throw thrown;
  };
  expect(verdict(0, { parse }, text)).toEqual({
    reasonCode: 'crashed',
    passed: false,
    findings: [],
    isRecognized: false,
    reason: `tool exited with code 0 and ${cause}`,
  });
});

test('findings are named from the project root, in order of place, rule and message', () => {
  const ordered = [
    finding({ file: null, line: null }),
    finding({ file: '../a.ts', line: 9 }),
    finding({ line: null }),
    finding({ line: 2 }),
    finding({ line: 2, column: 3 }),
    finding({ line: 2, column: 10, rule: 'a', message: 'z' }),
    finding({ line: 2, column: 10, rule: 'b', message: 'a' }),
    finding({ line: 2, column: 10, rule: 'b', message: 'b' }),
    finding({ file: '/project/web/a.ts', line: 10 }),
  ];
  const files = [null, 'a.ts', ...Array.from({ length: 7 }, () => 'web/a.ts')];
  for (const findings of [ordered, ordered.toReversed()]) {
    expect(verdict(1, { parse: () => ({ findings }) }).findings).toEqual(
      ordered.map((each, index) => ({ ...each, file: files[index] })),
    );
  }
});
