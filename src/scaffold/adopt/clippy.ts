import path from 'node:path';

import { readText } from '../../lib/fs/files.ts';
import { matcher } from '../../lib/fs/globs.ts';
import type { Repository } from './layout.ts';

/** Where a Rust repository keeps its commands, since it has no scripts. */
const isRecipeFile = matcher([
  '.github/workflows/*.{yml,yaml}',
  '.gitlab-ci.yml',
  '**/{Makefile,Makefile.toml,justfile,Justfile}',
]);
const DENIES_WARNINGS = /^[^#\n]*\bclippy\b.*(-D ?|--deny[ =])warnings/m;

/** The file in which the maintainers make Clippy's warnings fail, as Clippy alone does not. */
export function whereClippyDenies({ root, files }: Repository): string | undefined {
  return files.find((file) => isRecipeFile(file) && DENIES_WARNINGS.test(readText(path.join(root, file)) ?? ''));
}
