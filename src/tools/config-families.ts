import path from 'node:path';

import type { GuardPolicy, ToolConfig } from './facets.ts';
import { PACKS, TOOLS } from './registry.ts';
import { baseNameMatcher } from './shared/config-names.ts';

/** The files that set up one tool. Those in one directory count as one config, so settings may move among them. */
export interface ConfigFamily extends GuardPolicy {
  /** The tool's name, or what its pack calls the files. */
  readonly tool: string;
  /** Globs of the files that are the tool's alone. Only their base names count. */
  readonly files: readonly string[];
  /** Whether a base name is of a file that is the tool's alone. */
  ownsName(name: string): boolean;
  /** Each file of this family defines one rule. */
  readonly isRuleFile?: true;
}

function familyOf(tool: string, policy: GuardPolicy, config: ToolConfig = {}): ConfigFamily {
  if (policy.files) return { ...policy, tool, files: policy.files, ownsName: baseNameMatcher(policy.files) };
  const { files = [], otherFiles = [], ignoreFiles = [], packageKeys } = config;
  const inManifest = packageKeys && { 'package.json': new RegExp(String.raw`^(${packageKeys.join('|')})\.`) };
  const all = [...files, ...otherFiles, ...ignoreFiles];
  return {
    ...policy,
    tool,
    files: all,
    ownsName: baseNameMatcher(all),
    sections: { ...inManifest, ...policy.sections },
  };
}

export const FAMILIES: readonly ConfigFamily[] = [
  ...TOOLS.flatMap(({ name, guard, config }) => (guard ? familyOf(name, guard, config) : [])),
  ...Object.values(PACKS).flatMap(({ guard = {} }) =>
    Object.entries(guard).map(([name, policy]) => familyOf(name, policy)),
  ),
];

const RULE_FAMILIES = FAMILIES.filter(({ ruleFiles }) => ruleFiles).map((family): ConfigFamily => ({
  ...family,
  standalone: true,
  isRuleFile: true,
}));

/** Matches the family's keys in a file that tools share. `undefined` when the whole file is the family's. */
export function sectionIn({ sections = {} }: ConfigFamily, file: string): RegExp | undefined {
  // A config that is code may have any of several extensions.
  const name = path.posix.basename(file).replace(/\.[cm]?[jt]s$/, '');
  return Object.hasOwn(sections, name) ? sections[name] : undefined;
}

export function familiesOf(file: string): readonly ConfigFamily[] {
  const ofRule = RULE_FAMILIES.filter(({ ruleFiles }) => ruleFiles?.paths.test(file));
  if (ofRule.length > 0) return ofRule;
  const name = path.posix.basename(file);
  return FAMILIES.filter((family) => family.ownsName(name) || sectionIn(family, name));
}
