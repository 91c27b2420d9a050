import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { sarifLog } from '../../src/report/sarif/log.ts';
import { validSarif } from '../support/sarif.ts';

const result = { ruleId: 'r', level: 'error', message: 'm', file: 'a.ts', line: 3 } as const;
const resultsOf = (...results: object[]) => validSarif(sarifLog({ tool: 't', results })).runs[0].results;

test('the validator refuses a log that breaks the schema', () => {
  expect(() => resultsOf({ ...result, level: 'fatal' })).toThrow(/Invalid SARIF/);
});

test('any text and position give a valid log that names the same file', async () => {
  const text = fc.string({ unit: 'binary' });
  const position = fc.option(fc.integer({ min: -1, max: 9 }), { nil: undefined });
  const any = fc.record({ ruleId: text, message: text, file: text, line: position, column: position });
  await fc.assert(
    fc.property(any, (fields) => {
      const [{ locations }] = resultsOf({ ...result, ...fields });
      expect(decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri)).toBe(fields.file);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('fingerprints survive moved lines and tell twins apart', () => {
  const prints = (...lines: number[]) =>
    resultsOf(...lines.map((line) => ({ ...result, line }))).map((each) => each.partialFingerprints['t/v1']);
  expect(prints(3, 9)).toEqual(prints(13, 40));
  expect(new Set(prints(3, 9)).size).toBe(2);
});

test('a message cannot become a link or a placeholder', () => {
  const [{ message }] = resultsOf({ ...result, message: '[here](https://example.com) {0}' });
  expect(message.text).toBe(String.raw`\[here\](https://example.com) {{0}}`);
});

test('a log has no more results than GitHub takes, and drops grandfathered ones first', () => {
  const old = Array.from({ length: 25_000 }, () => ({ ...result, baselined: true }));
  const [run] = JSON.parse(
    sarifLog({ tool: 't', results: [...old, { ...result, file: 'new.ts', baselined: false }] }),
  ).runs;
  expect(run.results).toHaveLength(25_000);
  expect(run.results[0].baselineState).toBe('new');
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('of 25001 results');
});
