import { parseIni } from '../../../lib/formats/ini.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import type { GuardPolicy } from '../../facets.ts';
import { adjustableArgs } from '../../shared/arguments.ts';
import { parseConfig } from '../../shared/config-reader.ts';
import { hookIn, hookOf, HOOKS_FILE } from './settings.ts';

const wordsOf = (hook: unknown): string[] => [valueAt(hook, 'args') ?? []].flat().map(String);

/** Many projects keep a tool's settings in the arguments of its pre-commit hook, so those are the check's default. */
export function argsOfHook(
  program: ProgramSpec,
  dropFlags: readonly string[],
): Pick<AdapterDefinition, 'program' | 'args' | 'dropFlags'> {
  return {
    program,
    dropFlags,
    args: (scope) => adjustableArgs({ dropFlags }, wordsOf(hookOf(scope, program))),
  };
}

/** Has `guard` read each long flag of the tool's hook as the setting of that name. */
export function withHookSettings(id: string, policy: GuardPolicy): GuardPolicy {
  const parseHook = (text: string, file: string): unknown => {
    const flags = ` ${wordsOf(hookIn(parseConfig(text, file), id)).join(' ')}`.matchAll(
      / --([\w-]+)(?:[= ](?!-)(.*?)(?= -|$))?/g,
    );
    return parseIni([...flags].map(([, name, value]) => `${name} = ${value || true}`).join('\n'));
  };
  return {
    ...policy,
    sections: { ...policy.sections, [HOOKS_FILE]: /^/ },
    parsers: { ...policy.parsers, [HOOKS_FILE]: parseHook },
  };
}
