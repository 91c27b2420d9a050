import type { DoctorReport, DoctorSettings } from '../doctor/doctor.ts';
import { jsonText } from '../lib/text.ts';
import type { IoOptions } from '../model/io.ts';
import { type Command, JSON_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';
import { REVIEWER_FLAGS } from './run-flags.ts';

export interface DoctorOptions extends IoOptions, DoctorSettings {
  readonly json?: boolean;
}

export type DoctorResult = CommandResult<{ readonly report: DoctorReport }>;

/** Reports the environment and each slot: exit 1 when something would keep a run from passing. */
export function runDoctor(options: DoctorOptions = {}): Promise<DoctorResult> {
  return invoke(options, async (io) => {
    const report = await (await import('../doctor/doctor.ts')).examine(io, options);
    if (options.json) io.stdout.write(jsonText(report));
    return { exitCode: report.ok ? 0 : 1, report };
  });
}

export const command: Command<DoctorOptions> = {
  about: 'Report the environment and the state of each slot. It runs no check and writes nothing.',
  example: 'checkride doctor',
  flags: {
    json: JSON_FLAG,
    base: { type: 'string', value: 'ref', help: 'Report whether this base can be found (CHECKRIDE_BASE)' },
    ...REVIEWER_FLAGS,
    out: { ...REVIEWER_FLAGS.out, help: 'Plan as a run that writes its results here (CHECKRIDE_OUT)' },
  },
  run: runDoctor,
};
