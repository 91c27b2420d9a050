import path from 'node:path';

import { ancestorsOf, isFile, isInside } from '../../src/repo/files.ts';
import { ADOPTED, type Answers } from '../model.ts';
import type { GrowingLanguage, Site } from './generator.ts';

const MARKERS: readonly (readonly [GrowingLanguage, ...string[]])[] = [
  ['ts', 'package.json'],
  ['go', 'go.work', 'go.mod'],
  ['rust', 'Cargo.toml'],
];

/** From the project root, which is `.`. */
export function fromRoot(root: string, absolute: string): string {
  return path.relative(root, absolute) || '.';
}

export function hasFile({ root }: Site, ...parts: readonly string[]): boolean {
  return isFile(path.join(root, ...parts));
}

/** The nearest manifest above `here` gives the language, and the farthest of that language the top. */
export function locate(root: string, here: string, answers: Answers | undefined): Site | undefined {
  const directories = ancestorsOf(here).filter((directory) => isInside(root, directory));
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
    top: fromRoot(root, top.directory),
    here: fromRoot(root, here),
    answers: isCreated ? answers : undefined,
  };
}
