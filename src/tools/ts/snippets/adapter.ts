import { type AdapterDefinition, resolveField } from '../../adapter.ts';
import { builtIn } from '../../shared/built-in.ts';
import { needsNodeModules } from '../shared/tarball.ts';
import { TSC_PROGRAM, tscAdapter } from '../tsc/adapter.ts';
import { findSnippetErrors, taggedDocuments } from './compile.ts';

export const snippetsAdapter: AdapterDefinition = {
  ...builtIn((context) => findSnippetErrors(context, 'source')),
  slot: 'snippets',
  description: 'Doc snippets, against the source',
  detect: { when: (scope) => taggedDocuments(scope)[0] },
  program: TSC_PROGRAM,
  unavailable: needsNodeModules,
  baseline: true,
  // The check reads all that tsc does, and also the Markdown files that tsc never reads.
  reads: (invocation) => {
    const reads = resolveField(tscAdapter.reads, invocation);
    return reads && { ...reads, never: undefined };
  },
};
