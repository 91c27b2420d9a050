import path from 'node:path';

import { runProcess } from '../lib/process/process.ts';
import { oneLine, plainText, plural, shellLine, splitLines, truncate } from '../lib/text.ts';
import type { Io } from '../model/io.ts';
import { needsAmong } from '../model/needs.ts';
import type { PlannedCheck } from '../model/plan.ts';
import { explainNotInstalled } from '../model/reasons.ts';
import { mayWrite, selectWithNeeds } from '../plan/needs.ts';
import { selectChecks, type Selection } from '../plan/select.ts';
import { resolveRunPaths } from '../project/run-paths.ts';
import { columnsFor } from '../report/terminal/progress.ts';
import { styleFor } from '../report/terminal/style.ts';
import { resolveField } from '../tools/adapter.ts';
import { adapterOf } from '../tools/registry.ts';
import { invocationOf } from './context.ts';
import { exclusively } from './exclusive.ts';
import {
  fixArgsWithin,
  type FixScope,
  fixScopeOf,
  type FixScopeOptions,
  stageFixes,
  throughCopy,
} from './fix-scope.ts';
import { openSession } from './open.ts';
import { runAt } from './run.ts';
import { otherCheckouts } from './other-checkouts.ts';
import type { Session } from './session.ts';

export interface Fix {
  readonly name: string;
  readonly argv: readonly string[];
  /** Whether the command succeeded. Many fail when findings remain that they cannot fix. */
  readonly ok: boolean;
  /** Why the command failed. */
  readonly reason?: string;
}

type AppliedFix = Fix & { readonly output: string };

async function applyFix(check: PlannedCheck, session: Session, dryRun: boolean): Promise<AppliedFix> {
  const { name, missing, programs, fixArgs = [] } = check;
  if (missing) return { name, argv: [], ok: false, reason: explainNotInstalled(missing).reason, output: '' };
  const invocation = invocationOf(check, session);
  const others = await otherCheckouts(session, invocation.cwd, check.args);
  const args = others.length > 0 ? adapterOf(check)?.exclude?.(others, fixArgs, invocation) : undefined;
  const argv = [...(programs[0]?.command ?? []), ...(args ?? fixArgs)];
  if (dryRun) return { name, argv, ok: true, output: '' };
  const env = {
    ...invocation.env,
    ...resolveField(adapterOf(check)?.env ?? {}, invocation),
  };
  const cwd = path.join(session.paths.root, check.cwd);
  const result = await runProcess(argv, { cwd, env, signal: session.io.signal, timeoutMs: check.timeout * 1000 });
  const reason = result.failure?.message ?? (result.exitCode === 0 ? undefined : `exited with code ${result.exitCode}`);
  return { name, argv, ok: reason === undefined, reason, output: result.stdout + result.stderr };
}

/** Returns `undefined` when the check has none of the files. */
async function applyFixWithin(
  scope: FixScope | undefined,
  check: PlannedCheck,
  session: Session,
  dryRun: boolean,
): Promise<AppliedFix | undefined> {
  const fixArgs = scope ? fixArgsWithin(scope.files, check, session) : check.fixArgs;
  if (fixArgs === 'none') return undefined;
  if (!scope || fixArgs || dryRun) return applyFix({ ...check, fixArgs: fixArgs ?? check.fixArgs }, session, dryRun);
  const fix = await throughCopy(scope.files, session, (inCopy) => applyFix(check, inCopy, false));
  return fix.ok ? fix : { ...fix, reason: `${fix.reason}, on a copy of the whole project` };
}

/**
 * Runs the needs that write what the fixers read: without its generated types, a linter "fixes" sound code. Returns
 * why each fixer whose need failed must not run, or `undefined` when there was nothing to run.
 */
async function prepare(
  fixers: readonly PlannedCheck[],
  { plan, paths, io }: Session,
  selection: Selection,
): Promise<Map<string, string> | undefined> {
  const needsOf = needsAmong(selectWithNeeds(plan.checks, selection).filter(({ skip }) => skip === undefined));
  const writersFor = (checks: readonly PlannedCheck[]): string[] =>
    [...needsOf(checks)].filter(mayWrite).map(({ name }) => name);
  const only = writersFor(fixers);
  if (only.length === 0) return undefined;
  const { outcomes } = await runAt(paths, io, { only, skip: selection.skip, isExact: true });
  io.stderr.write('\n');
  const failed = new Set(outcomes.filter(({ status }) => status === 'failed').map(({ check }) => check.name));
  return new Map(
    fixers.flatMap((check) => {
      const need = writersFor([check]).find((name) => failed.has(name));
      return need === undefined ? [] : [[check.name, `not run: it needs ${need}, which failed`]];
    }),
  );
}

function fixersIn({ plan }: Session, selection: Selection): PlannedCheck[] {
  return selectChecks(plan.checks, selection)
    .filter(({ skip, fixArgs }) => skip === undefined && fixArgs !== undefined)
    .toSorted((a, b) => Number(a.slot === 'format') - Number(b.slot === 'format'));
}

const SHOWN_FILES = 10;

function someFiles(files: readonly string[]): string {
  const more = files.length > SHOWN_FILES ? ` and ${files.length - SHOWN_FILES} more` : '';
  return oneLine(files.slice(0, SHOWN_FILES).join(', ')) + more;
}

/** Stages what may be staged, and says what changed. */
async function finish(
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
  index: FixScope['index'],
  root: string,
): Promise<string> {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (file) => before.get(file) !== after.get(file),
  );
  if (changed.length === 0) return 'No file changed.';
  const left = index ? await stageFixes(changed, index, root) : [];
  const note = left.length > 0 ? `\nNot staged, because of other unstaged changes: ${someFiles(left)}.` : '';
  return `Changed ${plural(changed.length, 'file')}: ${someFiles(changed)}.${note}`;
}

/** Runs the fix commands one at a time, since they edit the same files. Formatters go last, to tidy after the rest. */
export async function fixAll(io: Io, options: Selection & FixScopeOptions, dryRun: boolean): Promise<Fix[]> {
  const { changed, base, ...selection } = options;
  const paths = resolveRunPaths(io);
  const style = styleFor(io.stderr, io.env);
  const work = async (): Promise<Fix[]> => {
    // A stored plan's arguments may not keep a tool away from a file that git has ignored since.
    const open = async (): Promise<Session> =>
      (await openSession(paths, io, { cache: false, changed, base }, true)).session;
    const first = await open();
    const scope = await fixScopeOf(options, first);
    const blocked = dryRun ? undefined : await prepare(fixersIn(first, selection), first, selection);
    const session = blocked ? await open() : first;
    const checks = fixersIn(session, selection);
    const columnsOf = columnsFor(checks);
    const snapshot = dryRun || checks.length === 0 ? undefined : session.cache?.snapshot;
    const before = snapshot && first.cache?.snapshot.fingerprints();
    const fixes: Fix[] = [];
    for (const check of checks) {
      const reason = blocked?.get(check.name);
      const applied =
        reason === undefined
          ? await applyFixWithin(scope, check, session, dryRun)
          : { name: check.name, argv: [], ok: false, reason, output: '' };
      if (!applied) continue;
      const { output, ...fix } = applied;
      const args = scope ? fix.argv.slice(check.programs[0]?.command.length) : (check.fixArgs ?? []);
      const detail = fix.reason ?? truncate(shellLine([check.programs[0]?.bin ?? '', ...args]), scope ? 300 : Infinity);
      const tail = fix.ok ? [] : splitLines(plainText(output).trim()).filter(Boolean).slice(-15);
      const mark = fix.ok ? style.green('✓') : style.red('✗');
      const lines = [`${mark} ${columnsOf(check)}  ${detail}`, ...tail];
      io.stderr.write(`${lines.join('\n    ')}\n`);
      fixes.push(fix);
    }
    await snapshot?.refresh();
    if (snapshot && before)
      io.stderr.write(`\n${await finish(before, snapshot.fingerprints(), scope?.index, paths.root)}\n`);
    return fixes;
  };
  return dryRun ? work() : exclusively(paths, io, work);
}
