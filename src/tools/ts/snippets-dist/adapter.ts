import type { AdapterDefinition } from '../../adapter.ts';
import { builtIn } from '../../shared/built-in.ts';
import { publishedManifest } from '../shared/libraries.ts';
import { needsNodeModules, PACKS_TARBALL } from '../shared/tarball.ts';
import { findSnippetErrors, taggedDocuments } from '../snippets/compile.ts';
import { TSC_PROGRAM } from '../tsc/adapter.ts';

export const snippetsDistAdapter: AdapterDefinition = {
  ...PACKS_TARBALL,
  ...builtIn((context) => findSnippetErrors(context, 'build')),
  slot: 'snippets-dist',
  description: 'Doc snippets, against the packed package',
  detect: { when: (scope) => publishedManifest(scope) && taggedDocuments(scope)[0] },
  program: TSC_PROGRAM,
  unavailable: needsNodeModules,
  baseline: true,
};
