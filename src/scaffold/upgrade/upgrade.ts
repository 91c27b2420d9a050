import { adviceForClients } from '../../agents/install/entries.ts';
import { withoutFilters } from '../../lib/git/changes.ts';
import { type GitContext, nulSeparated, tryGit } from '../../lib/git/git.ts';
import { shellLine } from '../../lib/text.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { MANIFEST_FILE } from '../../model/names.ts';
import { findRoot } from '../../project/root.ts';
import { diffChanges, type FileReport, fileReports, listChanges } from '../../report/creation.ts';
import { watchForConcurrentWrites } from '../concurrent-writes.ts';
import { readManifest } from '../manifest.ts';
import { Journal } from './journal.ts';
import { filesWithConflicts, planUpgrade, type UpgradeChoices, type UpgradePlan } from './plan.ts';
import { assertNoDowngrade } from './runtime.ts';

export interface UpgradeSettings extends UpgradeChoices {
  /** Upgrade a tree that has uncommitted changes. */
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

export interface UpgradeReport {
  readonly files: readonly FileReport[];
  /** The files that hold conflict markers, or have a `.upgrade` file beside them. */
  readonly conflicts: readonly string[];
  readonly next_steps: readonly string[];
}

const BASELINE_OFFER =
  'If newer tools or rules fail old code, fix it, or grandfather just those with "checkride baseline --rule <ids>". upgrade leaves the baseline alone.';

/** Requires a clean work tree, so that git can show what the upgrade did and undo it. */
async function assertClean(context: GitContext, journal: Journal): Promise<void> {
  const args = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=dirty',
    '.',
  ];
  const status = await tryGit(context, ...(await withoutFilters(context)), ...args);
  if (status === undefined) {
    throw new UserError(
      `${context.cwd} is not in a git repository, so an upgrade could not be undone. Commit it first, or pass --force.`,
    );
  }
  const prefix = (await tryGit(context, 'rev-parse', '--show-prefix'))?.replace(/\n$/, '') ?? '';
  const dirty = nulSeparated(status)
    .map((line) => line.slice(3 + prefix.length))
    .filter((file) => !journal.wrote(file));
  if (dirty.length === 0) return;
  const named = dirty.slice(0, 3).join(', ') + (dirty.length > 3 ? ` and ${dirty.length - 3} more` : '');
  throw new UserError(`The tree has uncommitted changes: ${named}. Commit or stash them first, or pass --force.`);
}

function describeConflicts(conflicts: readonly string[]): string {
  return conflicts.length === 0
    ? ''
    : `\nResolve the conflicts, which keep both sides:\n${conflicts.map((file) => `  ${file}\n`).join('')}`;
}

function describePlan({ creation, notes, conflicts, steps }: UpgradePlan, dryRun: boolean | undefined): string {
  const lines = notes.map((note) => `${note}\n`).join('');
  if (dryRun) return `${lines}${diffChanges(creation)}${describeConflicts(conflicts)}\nDry run: nothing was written.\n`;
  const next = steps.length === 0 ? '' : `\nNext:\n${steps.map((step) => `  ${shellLine(step)}\n`).join('')}`;
  return `${lines}${listChanges(creation)}${describeConflicts(conflicts)}${next}${BASELINE_OFFER}\n`;
}

export async function upgrade(settings: UpgradeSettings, io: Io): Promise<UpgradeReport & { exitCode: number }> {
  const root = findRoot(io.cwd);
  const assertNoConcurrentWrites = watchForConcurrentWrites(root);
  const manifest = readManifest(root);
  if (!manifest)
    throw new UserError(`${root} has no ${MANIFEST_FILE}, so there is nothing to upgrade. Run "checkride init" first.`);
  assertNoDowngrade(manifest);
  const journal = new Journal(root);
  const unresolved = journal.isOpen ? [] : filesWithConflicts(root, manifest);
  if (unresolved.length > 0) {
    io.stderr.write(`An earlier upgrade is not finished.\n${describeConflicts(unresolved)}`);
    return { exitCode: 1, files: [], conflicts: unresolved, next_steps: [] };
  }

  const plan = await planUpgrade(root, manifest, journal, settings, io);
  assertNoConcurrentWrites();
  const { creation, conflicts } = plan;
  if (!journal.isOpen && creation.files.every(({ action }) => action === 'keep')) {
    io.stderr.write('Nothing to change: the project is up to date.\n');
    return { exitCode: 0, files: fileReports(creation), conflicts, next_steps: [] };
  }
  if (!settings.dryRun) {
    if (!settings.force) await assertClean({ cwd: root, env: io.env, signal: io.signal }, journal);
    journal.write(creation, conflicts);
  }
  io.stderr.write(describePlan(plan, settings.dryRun));
  io.stderr.write(adviceForClients(root, fileReports(creation)));
  return {
    exitCode: conflicts.length > 0 ? 1 : 0,
    files: fileReports(creation),
    conflicts,
    next_steps: plan.steps.map(shellLine),
  };
}
