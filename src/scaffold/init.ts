import path from 'node:path';

import type { Io } from '../core/io.ts';
import { shellLine } from '../core/text.ts';
import { writeCreation } from '../repo/writer.ts';
import { diffChanges, type FileReport, fileReports, listChanges } from '../report/creation.ts';
import { install } from './install.ts';
import type { InitOptions, InitPlan } from './options.ts';
import { planInit } from './plan.ts';

export interface InitReport {
  readonly mode: InitPlan['mode'];
  readonly files: readonly FileReport[];
  readonly next_steps: readonly string[];
}

export async function init(options: InitOptions, io: Io): Promise<InitReport & { exitCode: number }> {
  const plan = await planInit(path.resolve(io.cwd, options.dir ?? '.'), options, io);
  const { mode, creation } = plan;
  const report = { mode, files: fileReports(creation), next_steps: [...plan.install, plan.check].map(shellLine) };
  io.stderr.write(plan.notes.map((note) => `${note}\n`).join(''));
  if (!options.dryRun) writeCreation(creation);
  io.stderr.write(options.dryRun ? diffChanges(creation) : listChanges(creation));
  if (options.json) io.stdout.write(`${JSON.stringify(report, null, 2)}\n`);
  if (options.dryRun) return { exitCode: 0, ...report };
  if (options.install) await install(plan, io);
  return { exitCode: (await plan.finish?.()) ?? 0, ...report };
}
