import path from 'node:path';

import type { FileSource } from '../../../lib/fs/file-source.ts';
import { RUNTIME_DIR } from '../../../model/names.ts';
import type { Scope } from '../../adapter.ts';

/** Every file that `shellScripts` may open or select. */
export const SCRIPT_CANDIDATES = ['**/*.{sh,bash}', '**/!(*.*)'];

function hasShellShebang(file: string, source: FileSource): boolean {
  return source.isFile(file) && /^#![^\n]*[/ ](sh|bash|dash|ksh)\s/.test(source.readStart(file, 128));
}

/** By extension, or by the first line of a file whose name has no dot. The launcher that checkride wrote is not the project's. */
export function shellScripts({ cwd, files, source }: Scope): string[] {
  const isScript = (file: string): boolean =>
    /\.(ba)?sh$/.test(file) || (!path.basename(file).includes('.') && hasShellShebang(path.join(cwd, file), source));
  return files.filter((file) => !file.startsWith(`${RUNTIME_DIR}/`) && isScript(file));
}
