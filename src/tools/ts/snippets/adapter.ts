import type { AdapterDefinition } from '../../adapter.ts';
import { builtIn } from '../../shared/built-in.ts';
import { ignoredReadBy } from '../shared/loads/includes.ts';
import { needsNodeModules } from '../shared/tarball.ts';
import { TSC_PROGRAM } from '../tsc/adapter.ts';
import { findSnippetErrors, taggedDocuments } from './compile.ts';

export const snippetsAdapter: AdapterDefinition = {
  ...builtIn((context) => findSnippetErrors(context, 'source')),
  slot: 'snippets',
  description: 'Doc snippets, against the source',
  detect: { when: (scope) => taggedDocuments(scope)[0] },
  program: TSC_PROGRAM,
  unavailable: needsNodeModules,
  baseline: true,
  // The check reads the Markdown files that tsc never does, and nothing by `include`.
  reads: (invocation) => ({ kind: 'analyser', ignored: ignoredReadBy(invocation, [], []) }),
};
