import { blockForSlot } from '../../../generators/compose.ts';
import type { Inputs } from '../../../generators/model.ts';
import type { Config } from '../../config/schema.ts';
import { UserError } from '../../core/errors.ts';
import { CONFIG_FILE } from '../../core/names.ts';
import type { SlotName } from '../../core/slots.ts';
import { stringAt, valueAt } from '../../core/unknown.ts';
import { detectAdapter } from '../../plan/detect.ts';
import { scopeOf } from '../../plan/scope.ts';
import type { Repository } from './layout.ts';
import { detectIn, isRepoSlot } from './stock.ts';

/** What `--add` comes to. */
export interface Additions {
  /** The slots that get a tool and its config from their block. */
  readonly scaffolded: readonly SlotName[];
  /** Config entries for the slots whose tool the repository has already set up. */
  readonly checks: Readonly<Record<string, unknown>>;
  /** The packages of such a tool, which may never have been added. */
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** The target at the root that is of the language, where the config has targets. */
export function homeTarget({ targets = {} }: Config, { lang }: Pick<Inputs, 'lang'>): string | undefined {
  return Object.entries(targets).find(([, target]) => target.lang === lang && (target.root ?? '.') === '.')?.[0];
}

function assertHasHome(slot: SlotName, config: Config, inputs: Inputs): void {
  if (isRepoSlot(slot) || config.targets === undefined || homeTarget(config, inputs) !== undefined) return;
  throw new UserError(
    `--add sets up "${slot}" at the root, and no ${inputs.lang} target is there. Install the tool in the target, and name it under that target's "checks".`,
  );
}

/** A slot that the repository already fills keeps its tool, and that tool's config. */
export function planAdditions(
  slots: readonly SlotName[],
  config: Config,
  repository: Repository,
  inputs: Inputs,
): Additions {
  const scope = scopeOf({ ...repository, targets: [] }, undefined, repository.files, repository.env);
  const scaffolded: SlotName[] = [];
  const [checks, devDependencies]: [Record<string, unknown>, Record<string, string>] = [{}, {}];
  for (const slot of slots) {
    assertHasHome(slot, config, inputs);
    const provided = blockForSlot(slot, inputs.lang).provide?.(inputs) ?? {};
    const entry = provided.checks?.[slot];
    const adapter = detectIn(isRepoSlot(slot) ? 'repo' : inputs.lang, slot, scope)?.adapter;
    const named = valueAt(config, 'targets', homeTarget(config, inputs) ?? '', 'checks', slot) ?? config.checks?.[slot];
    if (named === false) {
      throw new UserError(`${CONFIG_FILE} turns "${slot}" off. Remove that entry, then run the command again.`);
    }
    const theirs = stringAt(named) ?? stringAt(named, 'use') ?? stringAt(named, 'command') ?? adapter?.name;
    const isSameTool = theirs === undefined || theirs === (stringAt(entry) ?? stringAt(entry, 'use'));
    const byConfig = adapter && {
      ...adapter,
      detect: { files: adapter.detect.files, packageKeys: adapter.detect.packageKeys },
    };
    if (isSameTool && !(byConfig && detectAdapter([byConfig], scope))) scaffolded.push(slot);
    else {
      checks[slot] = isSameTool ? entry : theirs;
      if (isSameTool) Object.assign(devDependencies, provided.devDependencies);
    }
  }
  return { scaffolded, checks, devDependencies };
}
