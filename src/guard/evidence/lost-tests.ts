import { Pairing } from '../../lib/pairing.ts';
import type { RanTest, TestChanges } from '../../model/evidence.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Weakening } from '../../model/weakening.ts';
import type { LocatedTest } from '../source/scan.ts';
import { mayBeToolConfig } from '../tool-configs.ts';
import { type DeclaredTests, partsOf, titleOf, type TurnTests } from './turn-tests.ts';

/** Each may start git. The first few already make the gate block. */
const MAX_LOOKED_UP = 40;

/** The declarations that a test's name leads to. Of a table's cases, many lead to one. */
function declarationsOf(test: RanTest, among: readonly LocatedTest[], file: string): LocatedTest[] {
  const parts = partsOf(test);
  return among.filter((each) =>
    file === '' ? parts.includes(each.name) : each.file === file && each.name === parts.at(-1),
  );
}

/** Returns the tests that are gone and that no new one accounts for. The guard judges a deletion from the diff. */
function unaccounted({ gone, added }: TestChanges, { delta, before, after }: DeclaredTests): RanTest[] {
  const moved = new Pairing(gone, added).by(titleOf);
  const isStillDeclared = (test: RanTest): boolean =>
    declarationsOf(test, after, test.file && delta.moved(test.file)).some(({ name }) => name === titleOf(test));
  const isAsItWas = ({ file }: RanTest): boolean => file !== '' && !delta.changed.has(file);
  // A title that is computed can change with no edit of its file.
  const renamed = new Pairing(
    moved.gone.filter((test) => !isStillDeclared(test)),
    moved.added,
  )
    .by(({ file, name }) => `${file} ${name.slice(0, name.length - titleOf({ file, name }).length)}`)
    .by(({ file }) => (file === '' ? undefined : file))
    .by(
      (test) => (test.file === '' || isAsItWas(test) ? undefined : ''),
      () => '',
    );
  const countIn = (tests: readonly LocatedTest[], file: string): number =>
    tests.filter((each) => each.file === file).length;
  const wasDeleted = (test: RanTest): boolean => {
    const file = test.file || (declarationsOf(test, before, '')[0]?.file ?? /^(.+\.rs) - /.exec(test.name)?.[1] ?? '');
    const now = delta.moved(file);
    if (file === '' || !delta.changed.has(file)) return false;
    // Without a file in the results, a test that is no longer declared may have been renamed to any of the new ones.
    if (test.file === '' && declarationsOf(test, after, '').length === 0 && renamed.added.length > 0) return true;
    return !delta.after.files.has(now) || countIn(after, now) < countIn(before, file);
  };
  return [...moved.gone.filter(isStillDeclared), ...renamed.gone.filter((test) => !wasDeleted(test))];
}

/** Reports the tests that were there before the turn, and that ran but no longer do. */
export async function lostTests(changes: TestChanges, tests: TurnTests): Promise<Weakening[]> {
  const { newer } = changes;
  // What the user changed between that run and the turn may be why a test no longer runs.
  if (newer?.some((file) => file === CONFIG_FILE || mayBeToolConfig(file))) return [];
  const declared = await tests.declared();
  const { delta } = declared;
  const locate = async (test: RanTest): Promise<string | undefined> => {
    const isKnownToPredate = newer !== undefined && delta.before.files.has(test.file);
    const file = isKnownToPredate ? test.file : await tests.fileAtStart(test);
    return file === undefined || newer?.includes(file) ? undefined : file;
  };
  const candidates = unaccounted(changes, declared).slice(0, MAX_LOOKED_UP);
  const files = await Promise.all(candidates.map(locate));
  return candidates.flatMap(({ name }, index): Weakening[] => {
    const file = files[index];
    return file === undefined
      ? []
      : [{ kind: 'test', file: delta.moved(file), message: `the test "${name}" no longer runs` }];
  });
}
