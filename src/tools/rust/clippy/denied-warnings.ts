import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { matcher } from '../../../lib/fs/globs.ts';

/** Where a Rust repository keeps its commands, since it has no scripts. */
const isRecipeFile = matcher([
  '.github/workflows/*.{yml,yaml}',
  '.gitlab-ci.yml',
  '**/{Makefile,Makefile.toml,justfile,Justfile}',
]);
const DENIES_WARNINGS = /^[^#\n]*\bclippy\b.*(-D ?|--deny[ =])warnings/m;

/** Clippy's warnings pass, unless the maintainers' own command makes them fail. */
export function findDeniedWarnings(
  root: string,
  files: readonly string[],
): { args: string[]; evidence: string } | undefined {
  const evidence = files.find(
    (file) => isRecipeFile(file) && DENIES_WARNINGS.test(readText(path.join(root, file)) ?? ''),
  );
  return evidence === undefined ? undefined : { args: ['--', '-D', 'warnings'], evidence };
}
