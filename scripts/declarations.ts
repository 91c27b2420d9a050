import path from 'node:path';

import { execaSync } from 'execa';
import fs from 'fs-extra';
import { globbySync } from 'globby';

import manifest from '../package.json' with { type: 'json' };

const TYPES_DIR = 'dist/types';

const tsc = (...args: string[]): string => execaSync('tsc', args, { preferLocal: true }).stdout;

/** Emits the declarations, and keeps those that the entry points lead to. tsup cannot, under TypeScript 7. */
export function writeDeclarations(): void {
  tsc(
    '--noEmit',
    'false',
    '--noCheck',
    '--declaration',
    '--emitDeclarationOnly',
    '--rootDir',
    '.',
    '--outDir',
    TYPES_DIR,
  );
  const entries = Object.values(manifest.exports).flatMap((entry) => (typeof entry === 'string' ? [] : entry.types));
  const listed = tsc(
    '--ignoreConfig',
    '--listFilesOnly',
    '--module',
    'preserve',
    ...entries.filter((file) => fs.existsSync(file)),
  );
  const reachable = new Set(listed.split('\n').map((file) => path.resolve(file)));
  for (const file of globbySync(TYPES_DIR)) if (!reachable.has(path.resolve(file))) fs.removeSync(file);
}
