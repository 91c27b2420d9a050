import type { Adapter } from '../../adapter.ts';
import { attw } from './attw.ts';
import { buildScript } from './build.ts';
import { packContents } from './contents.ts';
import { publint } from './publint.ts';
import { smoke } from './smoke.ts';
import { snippets, snippetsDist } from './snippets.ts';

/** The checks of what a library's users install. */
export const libraryBundle: readonly Adapter[] = [
  buildScript,
  publint,
  attw,
  packContents,
  smoke,
  snippets,
  snippetsDist,
];
