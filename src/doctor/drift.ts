import path from 'node:path';

import { ADOPTED } from '../../generators/model.ts';
import type { FoundCommand } from '../discovery/commands.ts';
import { describeUnsafe, findDrift } from '../discovery/drift.ts';
import { readJsonc } from '../lib/formats/json.ts';
import { oneLine, truncate } from '../lib/text.ts';
import { stringAt, valueAt } from '../lib/unknown.ts';
import type { Io } from '../model/io.ts';
import { MANIFEST_FILE } from '../model/names.ts';
import type { Plan } from '../model/plan.ts';
import type { DoctorObservation } from './observation.ts';

export interface DriftReport {
  readonly commands: readonly FoundCommand[];
  readonly observations: readonly DoctorObservation[];
}

function describe({ command, file, task, reason, way }: FoundCommand): string {
  const next = way === 'not-run' ? `"checkride init" only records it, since ${reason}` : '"checkride init" adds it';
  return `no check runs "${truncate(oneLine(command), 100)}", from ${oneLine(`${file}: ${task}`)}. ${next}.`;
}

export async function observeDrift(
  { root, packageManager, drift }: Plan,
  files: readonly string[],
  { env }: Io,
): Promise<DriftReport> {
  const manifest = readJsonc(path.join(root, MANIFEST_FILE));
  const isAdopted = (stringAt(manifest, 'answers', 'shape') ?? ADOPTED) === ADOPTED;
  const generated = isAdopted ? undefined : Object(valueAt(manifest, 'files'));
  const { gained, unsafe, setup } = await findDrift({ root, files, env, packageManager }, generated);
  const details = [
    ...drift,
    ...gained.map(describe),
    ...unsafe.map((command) => `${oneLine(describeUnsafe(command))}.`),
    ...setup.unread.map(({ file, reason }) => `${file} could not be read: ${oneLine(reason)}`),
  ];
  return { commands: gained, observations: details.map((detail) => ({ name: 'drift', status: 'advice', detail })) };
}
