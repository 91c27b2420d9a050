import { UserError } from '../core/errors.ts';
import type { Io } from '../core/io.ts';
import { shellLine } from '../core/text.ts';
import { runProcess } from '../repo/process.ts';
import type { InitPlan } from './options.ts';

/** Runs the install steps, with their output as progress. */
export async function install({ creation, install: steps }: InitPlan, io: Io): Promise<void> {
  for (const step of steps) {
    const onOutput = (text: string): unknown => io.stderr.write(text);
    // oxlint-disable-next-line no-await-in-loop -- each step needs the one before
    const { exitCode } = await runProcess(step, { cwd: creation.root, env: io.env, signal: io.signal, onOutput });
    if (exitCode !== 0) throw new UserError(`"${shellLine(step)}" failed.`);
  }
}
