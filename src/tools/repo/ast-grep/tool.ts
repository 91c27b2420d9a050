import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';
import { AST_GREP_CONFIGS, astGrepAdapter } from './adapter.ts';

/** `guard` cannot tell what a rule matches, so any edit counts as a weakening, except a new alternative under `any`. */
function classifyRuleEdit({ key, before, after }: SettingEdit): SettingWeakening[] | undefined {
  if (!/^(rule|constraints|utils|language)\b/.test(key)) return undefined;
  const isWider =
    before.every((value) => after.includes(value)) && /^rule\.any\b/.test(key) && !/\.(not|inside|has)\b/.test(key);
  return isWider ? [] : [{ kind: 'rule', change: 'changed, so the rule may match less' }];
}

export const astGrep = defineTool({
  name: 'ast-grep',
  packs: ['ts', 'go', 'rust'],
  adapters: [astGrepAdapter],
  config: { files: AST_GREP_CONFIGS },
  scripts: { takesNoGlobs: true },
  adoption: false,
  guard: {
    // Tests of rules, and their snapshots, lie among the rules.
    ruleFiles: { paths: /^(?!.*[/_-](tests?|snapshots?)[/_.])(.*\/)?rules\/.*\.ya?ml$/, key: 'rule' },
    classify: classifyRuleEdit,
  },
  suppressions: { comments: { 'ast-grep': /^ast-grep-ignore\b(?::(.*?)(?:\s--.*)?$)?/ } },
  staticOnly: { flags: /^--(error|warning|filter|globs)(=|$)/, configs: { refused: ['customlanguages'] } },
  leftovers: false,
  prerequisites: false,
  init: true,
});
