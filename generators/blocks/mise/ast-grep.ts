import type { ToolBlock } from '../../model.ts';
import { misePin } from './versions.ts';

/** `convention` is the sentence in AGENTS.md that tells an agent what the rules require. */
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
