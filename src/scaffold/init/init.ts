import path from 'node:path';

import type { CommandLine } from '../../../generators/model.ts';
import { adviceForClients } from '../../agents/install/entries.ts';
import { jsonText, plural } from '../../lib/text.ts';
import type { Io } from '../../model/io.ts';
import { writeCreation } from '../../project/writer.ts';
import { diffChanges, type FileReport, fileReports, listChanges } from '../../report/creation.ts';
import { askFor, canAsk } from '../ask.ts';
import { watchForConcurrentWrites } from '../concurrent-writes.ts';
import type { InitOptions, InitPlan } from '../options.ts';
import { chooseDirectory } from './choose-directory.ts';
import { createProject } from './create.ts';
import { treeOf } from './file-tree.ts';
import { install, requirementsOf, stepRunner, stepText } from './install.ts';
import { planInit } from './plan.ts';

export interface InitReport extends Pick<InitPlan, 'commands' | 'unread'> {
  readonly mode: InitPlan['mode'];
  readonly files: readonly FileReport[];
  readonly next_steps: readonly string[];
}

function remainingSteps(plan: InitPlan, options: InitOptions, last: CommandLine = plan.check): CommandLine[] {
  return [...(options.install ? [] : plan.install), last];
}

/** Formats the steps as shell lines, starting with a `cd` if the project is in another directory. */
function asShellLines(steps: readonly CommandLine[], { creation }: InitPlan, cwd: string): string[] {
  const directory = path.relative(cwd, creation.root).replace(/^-/, './-');
  return [...(directory === '' ? [] : [['cd', directory]]), ...steps].map(stepText);
}

function describeFiles({ mode, creation }: InitPlan, dryRun: boolean | undefined): string {
  if (mode === 'new' && dryRun) return treeOf(creation.root, creation.files);
  if (mode === 'new')
    return `Wrote ${plural(creation.files.filter(({ action }) => action !== 'keep').length, 'file')} in ${creation.root}.\n`;
  return (dryRun ? diffChanges(creation) : listChanges(creation)) || 'Nothing to change.\n';
}

/** Runs any install and the first check once the files are written, and returns the exit code. */
async function installAndCheck(plan: InitPlan, options: InitOptions, io: Io): Promise<number> {
  if (!options.install) return (await plan.finish?.()) ?? 0;
  const run = await stepRunner(plan, io);
  await install(plan, run);
  if (plan.finish) return plan.finish();
  const { exitCode } = await run(plan.check);
  return exitCode === 0 || exitCode === 1 ? exitCode : 2;
}

/** The wizard's last question. */
async function withInstallAnswer(flags: InitOptions, { mode }: InitPlan, io: Io): Promise<InitOptions> {
  if (mode !== 'new' || flags.install !== undefined || flags.yes || flags.dryRun || !canAsk(io)) return flags;
  const question = { type: 'confirm', message: 'Install, and run the first check?', initial: true } as const;
  return { ...flags, install: (await askFor(question, io)) === true };
}

export async function init(flags: InitOptions, io: Io): Promise<InitReport & { exitCode: number }> {
  const root = await chooseDirectory(flags, io);
  const assertNoConcurrentWrites = watchForConcurrentWrites(root);
  const plan = await planInit(root, flags, io);
  const options = await withInstallAnswer(flags, plan, io);
  assertNoConcurrentWrites();
  const { mode, creation } = plan;
  const report = {
    mode,
    files: fileReports(creation),
    ...(plan.commands && { commands: plan.commands, unread: plan.unread }),
    next_steps: asShellLines(remainingSteps(plan, options), plan, io.cwd),
  };
  io.stderr.write(plan.notes.map((note) => `${note}\n`).join(''));
  if (!options.dryRun) await (mode === 'new' ? createProject(creation, io) : writeCreation(creation));
  if (!(options.dryRun && options.json)) io.stderr.write(describeFiles(plan, options.dryRun));
  if (options.json) io.stdout.write(jsonText(report));
  if (options.dryRun) {
    io.stderr.write('\nDry run: nothing was written.\n');
    return { exitCode: 0, ...report };
  }
  io.stderr.write(adviceForClients(creation.root, report.files));
  const exitCode = await installAndCheck(plan, options, io);
  const isUnfinished = plan.finish !== undefined && exitCode !== 0;
  const steps = remainingSteps(plan, options, isUnfinished ? ['checkride', 'init', '--baseline'] : undefined);
  const typed = asShellLines(steps, plan, io.cwd);
  io.stderr.write(`\nNext:\n${typed.map((step) => `  ${step}\n`).join('')}`);
  if (mode === 'new' || options.install) io.stderr.write(requirementsOf(plan, remainingSteps(plan, options)));
  return { exitCode, ...report };
}
