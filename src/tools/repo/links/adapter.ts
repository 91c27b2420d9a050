import { isMarkdown } from '../../../lib/fs/paths.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { builtIn } from '../../shared/built-in.ts';

export const linksAdapter: AdapterDefinition = {
  slot: 'links',
  description: 'Links between files',
  detect: { always: true },
  ...builtIn(async (context) => (await import('./check.ts')).findBrokenLinks(context)),
  // Without Markdown files the check would pass, and hide that a run verified nothing.
  unavailable: ({ files }) => (files.some(isMarkdown) ? undefined : 'no Markdown files'),
  baseline: true,
  reads: { kind: 'analyser', only: ['**/*.[mM]{[dD],[aA][rR][kK][dD][oO][wW][nN]}'] },
};
