import { compareBaselines } from '../baseline/compare.ts';
import { describeItem } from '../baseline/describe.ts';
import { NO_BASELINE } from '../baseline/entry.ts';
import { parseIfValid } from '../baseline/store.ts';
import type { GitContext } from '../lib/git/git.ts';
import { BASELINE_FILE } from '../model/names.ts';
import type { Weakening } from '../model/weakening.ts';
import type { CheckChanges } from './checks/compare.ts';
import type { Delta } from './delta.ts';

/** Reports each entry that the change adds or grows. A check that did not run before may bring its own. */
export async function baselineGrowth(
  context: GitContext,
  delta: Delta,
  { checks }: CheckChanges,
): Promise<Weakening[]> {
  await Promise.all([delta.before.load([BASELINE_FILE]), delta.after.load([BASELINE_FILE])]);
  const before = (await parseIfValid(delta.before.text(BASELINE_FILE))) ?? NO_BASELINE;
  const after = (await parseIfValid(delta.after.text(BASELINE_FILE))) ?? NO_BASELINE;
  const newNames = new Map(checks.pairs.map(([was, now]) => [was.name, now.name]));
  const renamed = new Map([...before].map(([name, entries]) => [newNames.get(name) ?? name, entries]));
  const { added } = await compareBaselines(context, renamed, after);
  return added
    .filter(({ check }) => !checks.added.some(({ name }) => name === check))
    .map((item) => ({
      kind: 'baseline',
      file: BASELINE_FILE,
      message: `${item.growth === undefined ? 'new' : 'grown'} entry for ${item.check}: ${describeItem(item)}`,
    }));
}
