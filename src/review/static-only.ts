import path from 'node:path';

import { realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import { needsAmong } from '../model/needs.ts';
import type { PlannedCheck } from '../model/plan.ts';
import { checkoutOf } from '../project/root.ts';
import type { RunPaths } from '../project/run-paths.ts';
import type { StaticPolicy } from '../tools/facets.ts';
import { toolOf } from '../tools/registry.ts';
import { configInspector } from './static-configs.ts';

function argumentObjection(
  check: PlannedCheck,
  { flags }: StaticPolicy,
  isFromReviewer: boolean,
  top: string,
): string | undefined {
  const args = [...check.args, ...(check.changedArgs ?? [])];
  const isAllowed = (arg: string): boolean => {
    const value = arg.replace(/^-[^=]*=/, '');
    // A reviewer may name a config of their own.
    if (isFromReviewer && (/^(-c|--config)$/.test(arg) || path.isAbsolute(value)))
      return !path.isAbsolute(value) || !isInside(top, realPath(value));
    return arg.startsWith('-') ? (flags?.test(arg) ?? false) : !/^[/~@]|\.\.|:/.test(arg);
  };
  const refused = args.find(
    (arg, index) => !isAllowed(arg) || (/^(-c|--config)$/.test(arg) && !path.isAbsolute(args[index + 1] ?? '')),
  );
  return refused === undefined ? undefined : `the argument ${refused} is not on the allow-list`;
}

/** Objects to a program that comes from the checkout, whichever pin chose it. */
function programObjection({ programs }: PlannedCheck, top: string): string | undefined {
  const supplied = programs.find(({ command }) =>
    command.some((word) => path.isAbsolute(word) && isInside(top, realPath(word))),
  );
  return supplied && `${supplied.bin} comes from the checkout`;
}

/** The plan of a static-only run: each check that might start something from the checkout is skipped, and says why. */
export function keepStatic(checks: readonly PlannedCheck[], paths: RunPaths): PlannedCheck[] {
  const top = checkoutOf(paths.root);
  const configObjection = configInspector(top);

  const objectionTo = (check: PlannedCheck): string | undefined => {
    if (check.adapter === null) return `${check.name} is a custom command`;
    const tool = toolOf({ name: check.adapter });
    const policy = tool.staticOnly;
    const isAllowedSlot = policy?.slots?.some((slot) => slot === check.slot) ?? true;
    if (!policy || !isAllowedSlot) return `${check.adapter} isn't a static check`;
    const source =
      check.origin === 'defaults' ? paths.defaultsFile : check.origin === 'config' ? paths.configFile : undefined;
    const isFromReviewer = source !== undefined && !isInside(top, source);
    if (check.env && Object.keys(check.env).length > 0 && !isFromReviewer) return 'the config sets variables for it';
    return (
      argumentObjection(check, policy, isFromReviewer, top) ?? configObjection(tool) ?? programObjection(check, top)
    );
  };
  const active = checks.filter(({ skip }) => skip === undefined);
  const objections = new Map(active.map((check) => [check, objectionTo(check)]));
  const needsOf = needsAmong(active);
  // Without what its need writes, a check would report faults that are not in the code.
  const needObjection = (check: PlannedCheck): string | undefined => {
    const need = [...needsOf([check])].find((each) => objections.get(each) !== undefined);
    return need && `it needs ${need.name}, which cannot run`;
  };
  return checks.map((check) => {
    const objection = check.skip === undefined ? (objections.get(check) ?? needObjection(check)) : undefined;
    return objection === undefined
      ? check
      : { ...check, programs: [], missing: undefined, skip: `static-only: ${objection}` };
  });
}
