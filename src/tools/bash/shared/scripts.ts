import path from 'node:path';

import { isFile, readStart } from '../../../lib/fs/files.ts';
import { RUNTIME_DIR } from '../../../model/names.ts';
import type { Scope } from '../../adapter.ts';

/** Every file that `shellScripts` may open or select. */
export const SCRIPT_CANDIDATES = ['**/*.{sh,bash}', '**/!(*.*)'];

function hasShellShebang(file: string): boolean {
  if (!isFile(file)) return false;
  const head = readStart(file, 128);
  return /^#![^\n]*[/ ](sh|bash|dash|ksh)\s/.test(head.toString('latin1'));
}

/** By extension, or by the first line of a file whose name has no dot. The launcher that checkride wrote is not the project's. */
export function shellScripts({ cwd, files }: Scope): string[] {
  const isScript = (file: string): boolean =>
    /\.(ba)?sh$/.test(file) || (!path.basename(file).includes('.') && hasShellShebang(path.join(cwd, file)));
  return files.filter((file) => !file.startsWith(`${RUNTIME_DIR}/`) && isScript(file));
}
