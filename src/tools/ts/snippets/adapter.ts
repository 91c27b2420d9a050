import { type AdapterDefinition, resolveField } from '../../adapter.ts';
import { builtIn } from '../../shared/built-in.ts';
import { needsNodeModules } from '../shared/tarball.ts';
import { TSC, tscAdapter } from '../tsc/adapter.ts';
import { findSnippetErrors, taggedDocuments } from './compile.ts';

export const snippetsAdapter: AdapterDefinition = {
  ...builtIn((context) => findSnippetErrors(context, 'source')),
  slot: 'snippets',
  description: 'Doc snippets, against the source',
  detect: { when: (scope) => taggedDocuments(scope)[0] },
  program: TSC,
  unavailable: needsNodeModules,
  baseline: true,
  // What tsc reads, and the documents too.
  reads: (invocation) => {
    const reads = resolveField(tscAdapter.reads, invocation);
    return reads && { ...reads, never: undefined };
  },
};
