import type { Miss } from '../cache/miss.ts';
import { compareText, jsonText, oneLine, plural } from '../lib/text.ts';
import type { Io } from '../model/io.ts';
import type { Origin, PlannedCheck } from '../model/plan.ts';
import { explainNotInstalled } from '../model/reasons.ts';
import type { Order } from '../model/slots.ts';
import { ioAt, resolveRunPaths } from '../project/run-paths.ts';
import { columnsFor, tagOf } from '../report/terminal/progress.ts';
import { openSession } from './open.ts';
import { checksToRun, type RunSettings } from './options.ts';
import { lookUp } from './schedule.ts';
import type { Session } from './session.ts';

export interface ListedCheck {
  readonly name: string;
  readonly adapter: string | null;
  readonly origin?: Origin;
  readonly order: Order;
  /** The full names of the checks that must pass first. */
  readonly needs?: readonly string[];
  readonly action: 'run' | 'cached' | 'skip' | 'fail';
  readonly reason: string;
  /** Of the test files that earlier runs have seen: why each that would run does, and how many would be reused. */
  readonly test_files?: { readonly run: Readonly<Record<string, string>>; readonly reused: number };
}

const MAX_LISTED_FILES = 20;

function testFilesOf({ testFiles }: Miss): Pick<ListedCheck, 'test_files'> {
  if (!testFiles?.states.size) return {};
  const run = [...testFiles.states].flatMap(([file, { reason }]) =>
    reason === undefined ? [] : [[file, reason] as const],
  );
  return {
    test_files: {
      run: Object.fromEntries(run.toSorted(([a], [b]) => compareText(a, b))),
      reused: testFiles.states.size - run.length,
    },
  };
}

function describeTestFiles({ run, reused }: NonNullable<ListedCheck['test_files']>): string[] {
  const lines = Object.entries(run).map(([file, reason]) => `${file}: ${reason}`);
  const more = lines.length > MAX_LISTED_FILES ? [`and ${lines.length - MAX_LISTED_FILES} more`] : [];
  return [...lines.slice(0, MAX_LISTED_FILES), ...more, `${plural(reused, 'test file')} would be reused`];
}

async function actionOf(
  check: PlannedCheck,
  session: Session,
): Promise<Pick<ListedCheck, 'action' | 'reason' | 'test_files'>> {
  const { skip, missing } = check;
  if (skip !== undefined) return { action: 'skip', reason: skip };
  if (missing) return { action: 'fail', reason: explainNotInstalled(missing).reason };
  const place = session.staged?.placeOf(check);
  if (typeof place === 'object') return { action: 'skip', reason: place.reason ?? '' };
  if (place === 'copy') return { action: 'run', reason: 'it judges a copy of the index' };
  const { miss } = await lookUp(check, session);
  return miss
    ? { action: 'run', reason: miss.reason, ...testFilesOf(miss) }
    : { action: 'cached', reason: 'nothing that it reads has changed' };
}

/** Implements `--list`: prints what a run would do with each check, and why. */
export async function listRun(io: Io, settings: RunSettings): Promise<ListedCheck[]> {
  const paths = resolveRunPaths(io, settings);
  const { session } = await openSession(paths, ioAt(paths, io), settings, true);
  const checks = await checksToRun(session.plan, settings);
  const columnsOf = columnsFor(checks);
  const actions = await Promise.all(checks.map(async (check) => ({ check, ...(await actionOf(check, session)) })));
  const listed = actions.map(({ check, action, reason, ...details }) => {
    const { name, adapter, origin, order, needs } = check;
    const notes = action === 'skip' ? [] : [...(needs ? [`(needs ${needs.join(', ')})`] : []), tagOf(check)];
    io.stderr.write(`${[columnsOf(check), action.padEnd(6), reason, ...notes].join('  ')}\n`);
    for (const line of details.test_files ? describeTestFiles(details.test_files) : [])
      io.stderr.write(`  ${oneLine(line)}\n`);
    return { name, adapter, origin, order, ...(needs && { needs }), action, reason, ...details };
  });
  if (settings.json) io.stdout.write(jsonText({ checks: listed }));
  return listed;
}
