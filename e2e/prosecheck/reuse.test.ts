import { expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { changed, evaluator, isFirstTurn, isSubagent, subagentFor, verdicts } from './support.ts';

test.runIf(IS_LONG_RUN)(
  'a pass is judged again when a file that a subagent read changes, and not for another',
  async () => {
    const files = { 'src/RULES.md': '# One\n\n# Two\n', 'read.txt': '1', 'other.txt': '1' };
    const place = changed(files).write({ 'src/a.ts': '' });
    const { lint } = await evaluator((request) => {
      if (!isFirstTurn(request)) return isSubagent(request) ? { text: 'Judged.' } : verdicts(request);
      return isSubagent(request) ? { tool: 'Read', input: { file_path: place.path('read.txt') } } : subagentFor('Look');
    });
    const reused = async (change = {}) => {
      const { exitCode, report } = await lint(place.write(change), ['--claude-to-rule-shape', 'one-to-many-teams']);
      expect(exitCode).toBe(0);
      return report.cached.length;
    };
    expect([await reused(), await reused({ 'other.txt': '2' }), await reused({ 'read.txt': '2' })]).toEqual([0, 2, 0]);
  },
);
