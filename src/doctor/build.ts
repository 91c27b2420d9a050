import path from 'node:path';

import { readJsonc } from '../lib/formats/json.ts';
import { stringAt } from '../lib/unknown.ts';
import { buildId, describeBuild, VERSION } from '../model/build.ts';
import { MANIFEST_FILE } from '../model/names.ts';
import type { DoctorObservation } from './observation.ts';

/** Whether the running build is the one that last wrote the project. Nothing, where `init` never ran. */
export function observeBuild(root: string): DoctorObservation[] {
  const manifest = readJsonc(path.join(root, MANIFEST_FILE));
  const [version, id] = [stringAt(manifest, 'build', 'version'), stringAt(manifest, 'build', 'id')];
  if (version === undefined || id === undefined) return [];
  const running = describeBuild({ version: VERSION, id: buildId() });
  if (id === buildId()) return [{ name: 'checkride', status: 'ok', detail: running }];
  const advice = 'If this one is newer, run "checkride upgrade"; otherwise install again, and use the project\'s.';
  return [
    {
      name: 'checkride',
      status: 'advice',
      detail: `${running} is running, but the project has ${describeBuild({ version, id })}. ${advice}`,
    },
  ];
}
