import type { ToolBlock } from '../../model.ts';
import { misePin } from './versions.ts';

/** `convention` tells an agent what the language's rules hold it to. */
export function structureRules(lang: 'go' | 'rust', convention: string): ToolBlock<'ast-grep'> {
  const [rules, cases] = [`rules/${lang}`, `rules/tests/${lang}`];
  return {
    tools: ['ast-grep'],
    slot: 'struct',
    langs: [lang],
    provide: () => ({
      files: [
        { path: 'sgconfig.yml', data: { ruleDirs: [rules], testConfigs: [{ testDir: cases }] } },
        { from: rules, to: rules },
        { from: cases, to: cases },
      ],
      mise: misePin('ast-grep'),
      checks: { struct: 'ast-grep' },
      agents: [convention],
    }),
  };
}
