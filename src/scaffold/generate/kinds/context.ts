import path from 'node:path';

import { ADOPTED, type Answers } from '../../../../generators/model.ts';
import { isFile } from '../../../lib/fs/files.ts';
import { ancestorsWithin, relativePath } from '../../../lib/fs/paths.ts';
import type { GeneratorContext, GeneratorLanguage } from './generator.ts';

const MARKERS: readonly (readonly [GeneratorLanguage, ...string[]])[] = [
  ['ts', 'package.json'],
  ['go', 'go.work', 'go.mod'],
  ['rust', 'Cargo.toml'],
];

export function hasFile({ root }: GeneratorContext, ...segments: readonly string[]): boolean {
  return isFile(path.join(root, ...segments));
}

/**
 * The nearest manifest above the current directory gives the language. The outermost manifest of that language marks
 * the top directory.
 */
export function findContext(root: string, here: string, answers: Answers | undefined): GeneratorContext | undefined {
  const directories = ancestorsWithin(root, here);
  const ranked = MARKERS.toSorted(([a], [b]) => Number(b === answers?.lang) - Number(a === answers?.lang));
  const found = directories.flatMap((directory) =>
    ranked.flatMap(([lang, ...names]) =>
      names.some((name) => isFile(path.join(directory, name))) ? [{ lang, directory }] : [],
    ),
  );
  const top = found.findLast(({ lang }) => lang === found[0]?.lang);
  if (!top) return undefined;
  const isCreated = answers?.shape !== ADOPTED && answers?.lang === top.lang && top.directory === root;
  return {
    root,
    lang: top.lang,
    top: relativePath(root, top.directory),
    here: relativePath(root, here),
    answers: isCreated ? answers : undefined,
  };
}
