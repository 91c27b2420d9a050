import path from 'node:path';

import { isFile } from '../../../lib/fs/files.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import type { AdapterDefinition, Scope } from '../../adapter.ts';
import { configsIn, pyrightLike } from '../pyright/adapter.ts';
import { parseReport } from '../pyright/report.ts';
import { declaredIn, runBeside } from '../shared/detection.ts';
import { configuredIn, pythonProgram } from '../shared/project.ts';

const BASEDPYRIGHT = pythonProgram('basedpyright');
const COMMON = pyrightLike(BASEDPYRIGHT);

function hasOwnBaseline({ cwd }: Scope): boolean {
  return (
    isFile(path.join(cwd, '.basedpyright/baseline.json')) ||
    configsIn(cwd).some((config) => valueAt(config, 'baselineFile') !== undefined)
  );
}

/** Its default mode fails on warnings, and those that it has from pyright do not. */
function failsOnWarnings(cwd: string): boolean {
  const [config] = configsIn(cwd);
  const isLenient = /^(off|basic|standard|strict)$/.test(stringAt(config, 'typeCheckingMode') ?? '');
  return (valueAt(config, 'failOnWarnings') ?? (!isLenient || valueAt(config, 'extends') !== undefined)) !== false;
}

export const basedpyrightAdapter: AdapterDefinition = {
  ...COMMON,
  detect: {
    when: (scope) => configuredIn(scope, 'basedpyright') ?? declaredIn(scope, BASEDPYRIGHT),
    beside: runBeside({ program: BASEDPYRIGHT }),
  },
  // It would rewrite its own baseline file once an error in it is fixed.
  reportArgs: (scope) => ['--outputjson', ...(hasOwnBaseline(scope) ? ['--baselinemode=discard'] : [])],
  dropFlags: [...COMMON.dropFlags, '--writebaseline', '--baselinemode='],
  parse: (input) => parseReport('basedpyright', input, () => failsOnWarnings(input.cwd)),
};
