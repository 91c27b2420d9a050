import { expect, test } from 'vitest';
import * as z from 'zod/mini';

import { parseJson } from '../../src/tools/shared/parsing.ts';
import { fixturesOf, judge, PARSING_ADAPTERS } from './fixtures.ts';

/** The verdict on a fixture, named as `<tool>/<file>`, after an edit of its text. */
function judgeEdited(fixture: string, edit: (text: string) => string) {
  const [verdict] = PARSING_ADAPTERS.flatMap((adapter) =>
    fixturesOf(adapter)
      .filter(({ file }) => `${adapter.name.replaceAll(' ', '-')}/${file}` === fixture)
      .map(({ input }) => judge(adapter, { ...input, text: edit(input.text) })),
  );
  return verdict;
}

// Random damage seldom takes exactly one record out of a JSON report, so these raise the tool's count instead.
test.each([
  ['basedpyright/types.findings.exit1.json', 'errorCount'],
  ['biome/lint.findings-current.exit1.json', 'errors'],
  ['biome/lint.findings-previous.exit1.json', 'errors'],
  ['cargo-mutants/mutation.findings.exit2.json', 'missed'],
  ['eslint/lint.findings-current.exit1.json', 'errorCount'],
  ['eslint/lint.findings-previous.exit1.json', 'warningCount'],
  ['fallow/dead.findings.exit1.json', 'total_issues'],
  ['fallow/dupes.findings.exit0.json', 'clone_instances'],
  ['fallow/health.findings.exit1.json', 'functions_above_threshold'],
  ['jest/test.findings-current.exit1.json', 'numFailedTests'],
  ['npm-audit/security.findings.exit1.json', 'total'],
  ['pyright/types.findings.exit1.json', 'errorCount'],
  ['terraform/types.findings.exit1.json', 'error_count'],
  ['trivy/security.findings.exit1.json', 'Failures'],
  ['vitest/test.findings.exit1.json', 'numFailedTests'],
  ['xo/lint.findings-current.exit1.json', 'errorCount'],
])('%s is incomplete when it lists less than its %s', (fixture, key) => {
  const count = new RegExp(String.raw`(?<="${key}": ?)\d+`);
  const verdict = judgeEdited(fixture, (text) => text.replace(count, (digits) => String(Number(digits) + 1)));
  expect(verdict?.reason).toMatch(/counts \d+ .* lists \d+/);
});

test.each<[string, string, RegExp, string]>([
  ['a gap in a numbered list', 'publint/publint.several.exit1.txt', /^2\. .*\n/m, ''],
  ['a report with no heading', 'publint/publint.findings.exit1.txt', /^# packages\/b.*\n/m, ''],
  ['an error that starts with a space', 'tsc/types.findings.exit2.txt', /^src\/index.ts\(3,14\):/m, ''],
  ['a hunk with no change', 'rustfmt/format.several.exit1.txt', /^-.*\n\+.*\n/m, ''],
  ['two records that run together', 'vale/prose.findings.exit1.json', /"Line": 1[^]*?"Action"/, '"Action"'],
])('%s is refused', (_what, fixture, pattern, replacement) => {
  expect(judgeEdited(fixture, (text) => text.replace(pattern, replacement))?.isRecognized).toBe(false);
});

test.each([String.raw`{"a":"b\":{\\","c":[{"a":1},{"a":2}]}`, '{"a":1,"b":{"a":"}","b":2},"a":1}'])(
  '%s holds no records that run together',
  (text) => {
    expect(parseJson(text, z.unknown())).toEqual(JSON.parse(text));
  },
);
