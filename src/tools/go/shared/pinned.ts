import path from 'node:path';

import type { ProgramSpec } from '../../../model/program.ts';
import { toolDirective } from '../../../toolchain/go-modules.ts';
import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import type { Scope } from '../../adapter.ts';

/** A Go tool needs no config file, so a pin is the sign that a project uses it. */
export function pinOf(program: ProgramSpec): (scope: Scope) => string | undefined {
  return (scope) => {
    const directive = toolDirective(program, scope);
    return directive ? path.relative(scope.cwd, directive.file) : pinnedByMise(program, scope);
  };
}
