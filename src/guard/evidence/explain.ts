import type { TurnStart } from '../../agents/hooks/turn.ts';
import { type GitContext, tryGit } from '../../lib/git/git.ts';
import { compareText } from '../../lib/text.ts';
import type { TurnEvidence } from '../../model/evidence.ts';
import type { Weakening } from '../../model/weakening.ts';
import { deltaSince } from '../guard.ts';
import { mergedSince } from '../merged.ts';
import { editedTests } from './edited-tests.ts';
import { lostTests } from './lost-tests.ts';
import { silencedFindings } from './silenced-findings.ts';
import { TurnTests } from './turn-tests.ts';

/** Each is compared with the work tree, so only the latest are. */
const MAX_TREES = 12;

/** Finds why tests stopped running and findings went away. `known` is what the guard read from the turn's diff. */
export async function explainEvidence(
  evidence: TurnEvidence,
  known: readonly Weakening[],
  { tree = '', head, time }: TurnStart,
  context: GitContext,
): Promise<{ weakenings: readonly Weakening[]; editedTests: string[] }> {
  const isStored = async (id: string): Promise<boolean> => (await tryGit(context, 'cat-file', '-e', id)) !== undefined;
  // After a merge or a switch of branches, the results before and after are of different projects.
  const hasOthersWork = head !== undefined && (await mergedSince(context, head, time)).length > 0;
  if (hasOthersWork || !(await isStored(tree))) return { weakenings: known, editedTests: [] };

  const tests = new TurnTests(context, tree);
  const found = (await Promise.all(evidence.tests.map((changes) => lostTests(changes, tests)))).flat();
  const edited: string[] = [];
  const byTree = [...Map.groupBy(evidence.findings, (each) => each.tree)].slice(0, MAX_TREES);
  await Promise.all(
    byTree.map(async ([seenOn, findings]) => {
      if (!(await isStored(seenOn))) return;
      const delta = await deltaSince(context, seenOn);
      found.push(...(await silencedFindings(findings, delta, context.cwd)));
      edited.push(...(await editedTests(findings, delta, tests)));
    }),
  );
  const isKnown = ({ kind, file }: Weakening): boolean =>
    known.some((each) => each.file === file && (each.kind === 'test') === (kind === 'test'));
  const distinct = new Map(
    found.filter((each) => !isKnown(each)).map((each) => [`${each.file} ${each.message}`, each]),
  );
  const weakenings = [...known, ...[...distinct].toSorted(([a], [b]) => compareText(a, b)).map(([, each]) => each)];
  return { weakenings, editedTests: [...new Set(edited)].toSorted() };
}
