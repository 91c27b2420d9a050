import type { Adapter } from '../../adapter.ts';
import { attw } from '../attw/adapter.ts';
import { buildScript } from '../build/adapter.ts';
import { packContents } from '../pack-contents/adapter.ts';
import { publint } from '../publint/adapter.ts';
import { smoke } from '../smoke/adapter.ts';
import { snippets, snippetsDist } from '../snippets/adapter.ts';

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
