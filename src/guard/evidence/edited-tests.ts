import { isMarkdown } from '../../lib/fs/paths.ts';
import type { VanishedFinding } from '../../model/evidence.ts';
import type { Delta } from '../delta.ts';
import { isTestFile, scanFile } from '../source/scan.ts';
import type { TurnTests } from './turn-tests.ts';

const MAX_TESTS = 40;

/** Rust keeps tests in the file that they test. */
async function withoutTestBodies(file: string, text: string = ''): Promise<string> {
  const { tests = [] } = await scanFile(file, text);
  return tests.reduce((rest, { body }) => rest.replace(body, ''), text);
}

async function isEditOfTests(file: string, { before, after }: Delta): Promise<boolean> {
  if (isTestFile(file)) return true;
  if (!file.endsWith('.rs')) return false;
  return (await withoutTestBodies(file, before.text(file))) === (await withoutTestBodies(file, after.text(file)));
}

/** Names the tests from before the turn that failed, and that pass now though only tests were edited since. */
export async function editedTests(
  vanished: readonly VanishedFinding[],
  delta: Delta,
  tests: TurnTests,
): Promise<string[]> {
  const failed = vanished.flatMap(({ finding: { file, test } }) =>
    test?.name ? [{ file: file === null || /\.(go|rs)$/.test(file) ? '' : file, name: test.name }] : [],
  );
  const changed = failed.length > 0 ? [...delta.changed].filter((file) => !isMarkdown(file)) : [];
  const areTests = await Promise.all(changed.map((file) => isEditOfTests(file, delta)));
  if (changed.length === 0 || areTests.includes(false)) return [];
  const named = failed.slice(0, MAX_TESTS).map(async (test) => {
    const file = await tests.fileAtStart(test);
    return file === undefined ? [] : [`${file}: ${test.name}`];
  });
  return (await Promise.all(named)).flat();
}
