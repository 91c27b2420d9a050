import path from 'node:path';

import { blockForSlot } from '../../../generators/compose.ts';
import { ADOPTED, type Answers, type Inputs, type TargetAddition } from '../../../generators/model.ts';
import type { Config } from '../../config/schema.ts';
import { suggestion } from '../../lib/suggest.ts';
import { stringAt, valueAt } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Target } from '../../model/plan.ts';
import type { Language, SlotName } from '../../model/slots.ts';
import { detectAdapter } from '../../plan/detect.ts';
import { scopeOf } from '../../plan/scope.ts';
import { targetsOf } from '../../plan/targets.ts';
import type { Draft } from '../../project/draft.ts';
import type { Adapter, Scope } from '../../tools/adapter.ts';
import { isRepoSlot, toolOf } from '../../tools/registry.ts';
import { addKeys } from '../merge/add-missing.ts';
import type { InitOptions } from '../options.ts';
import { underTarget, withoutInstalled } from './add-files.ts';
import { detectIn } from '../../discovery/detected-checks.ts';
import type { Repository } from '../../discovery/projects.ts';
import type { AdoptionState } from './state.ts';

/** Finds the name of the config's target that is at the root and has this language. */
export function rootTargetName({ targets = {} }: Config, { lang }: Pick<Inputs, 'lang'>): string | undefined {
  return Object.entries(targets).find(([, target]) => target.lang === lang && (target.root ?? '.') === '.')?.[0];
}

/**
 * Chooses the target that `--target` names. Otherwise it chooses the language's only target, or the one at the root.
 */
function chooseTarget(targets: readonly Target[], requested: string | undefined, lang: Language): Target | undefined {
  if (targets.length === 0 && requested === undefined) return undefined;
  const fitting = targets.filter(({ name, pack }) => (requested === undefined ? pack === lang : name === requested));
  const chosen = fitting.length === 1 ? fitting[0] : fitting.find(({ root }) => root === '.');
  if (chosen) return chosen;
  const names = targets.map(({ name }) => name);
  if (requested === undefined) throw new UserError(`Say where --add goes, with --target: one of ${names.join(', ')}.`);
  if (names.length === 0) throw new UserError(`${CONFIG_FILE} declares no targets. Drop --target.`);
  throw new UserError(`--target takes ${names.join(', ')}, not "${requested}".${suggestion(requested, names)}`);
}

/** Whether the repository has a config for the tool, and does not merely depend on it. */
function hasConfigFor(adapter: Adapter, scope: Scope): boolean {
  // A tool may leave its config out of its detection, when other tools read that file too.
  const { files, packageKeys } = adapter.detect.files?.length ? adapter.detect : (toolOf(adapter).config ?? {});
  return detectAdapter([{ ...adapter, detect: { files, packageKeys } }], scope) !== undefined;
}

/** Where `--add` sets up a slot: in a target, or in the whole repository when there is no target. */
interface Destination {
  readonly inputs: Inputs;
  readonly target?: Target | undefined;
}

/**
 * Returns the slots that a block must set up. A slot that the repository already fills keeps its tool and config, and
 * only gets its entry and its pin in the draft.
 */
function keepOwnTools(
  draft: Draft,
  slots: readonly SlotName[],
  { inputs, target }: Destination,
  config: Config,
  repository: Repository,
): SlotName[] {
  const { files, env } = repository;
  const scope = scopeOf({ ...repository, targets: target ? [target] : [] }, target?.name, files, env);
  return slots.filter((slot) => {
    const { checks, devDependencies } = blockForSlot(slot, inputs).provide?.(inputs) ?? {};
    const entry = checks?.[slot];
    const adapter = detectIn(isRepoSlot(slot) ? 'repo' : inputs.lang, slot, scope)?.adapter;
    const configured = valueAt(config, 'targets', target?.name ?? '', 'checks', slot) ?? config.checks?.[slot];
    if (configured === false) {
      throw new UserError(`${CONFIG_FILE} turns "${slot}" off. Remove that entry, then run the command again.`);
    }
    const currentTool =
      stringAt(configured) ?? stringAt(configured, 'use') ?? stringAt(configured, 'command') ?? adapter?.name;
    const isSameTool = currentTool === undefined || currentTool === (stringAt(entry) ?? stringAt(entry, 'use'));
    if (isSameTool && !(adapter && hasConfigFor(adapter, scope))) return true;
    addKeys(draft, CONFIG_FILE, underTarget({ checks: { [slot]: isSameTool ? entry : currentTool } }, target?.name));
    if (isSameTool && scope.packageJson) {
      addKeys(
        draft,
        path.posix.join(target?.root ?? '.', 'package.json'),
        withoutInstalled({ devDependencies }, scope.cwd),
      );
    }
    return false;
  });
}

/** Handles `--add`, and returns the answers that make the blocks render what is missing. */
export async function planAdditions(
  draft: Draft,
  slots: readonly SlotName[],
  options: Pick<InitOptions, 'target' | 'lang'>,
  { answers, build, config }: AdoptionState,
  repository: Repository,
): Promise<Pick<Answers, 'add' | 'addTo'>> {
  const { add, addTo = [] } = answers;
  const inputs = { ...answers, tarball: build.tarball };
  const withNewSlots = (
    wanted: readonly SlotName[],
    done: readonly SlotName[],
    destination: Destination,
  ): SlotName[] => {
    const newSlots = wanted.filter((slot) => !done.includes(slot));
    return [...done, ...keepOwnTools(draft, newSlots, destination, config, repository)];
  };
  const languageSlots = slots.filter((slot) => !isRepoSlot(slot));
  const targets = languageSlots.length > 0 ? await targetsOf(config, draft.root, CONFIG_FILE) : [];
  const target =
    languageSlots.length > 0 ? chooseTarget(targets, options.target, options.lang ?? answers.lang) : undefined;
  if (!target || target.name === rootTargetName(config, answers)) {
    return { add: withNewSlots(slots, add, { inputs, target }), addTo: answers.addTo };
  }
  const targetAnswers = { target: target.name, lang: target.pack, root: target.root, pm: target.packageManager };
  const done = addTo.find((earlier) => earlier.target === target.name)?.slots ?? [];
  const addition: TargetAddition = {
    ...targetAnswers,
    slots: withNewSlots(languageSlots, done, {
      inputs: { ...inputs, ...targetAnswers, shape: ADOPTED, starter: undefined },
      target,
    }),
  };
  // A later addition for the same target replaces the earlier one.
  const additionsByTarget = new Map([...addTo, addition].map((one) => [one.target, one]));
  return { add: withNewSlots(slots.filter(isRepoSlot), add, { inputs }), addTo: [...additionsByTarget.values()] };
}
