import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { shellLine } from '../../lib/text.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import { needsAmong } from '../../model/needs.ts';
import { isSlot } from '../../model/slots.ts';
import type { Weakening } from '../../model/weakening.ts';
import type { Task } from '../../tasks/task.ts';
import type { Delta } from '../delta.ts';
import { followMoves, lostFile } from '../globs.ts';
import { Pairing } from '../../lib/pairing.ts';
import { type ActiveCheck, type ComparablePlan, planOfEarlierVersion, planOfVersion } from './active-checks.ts';
import { addsOnlyHarmlessFlags, checksNoLess, scriptChecksNoLess } from './arguments.ts';

export interface CheckChanges {
  readonly weakenings: readonly Weakening[];
  /** Each earlier check, paired with the same check now even if its target was renamed. */
  readonly checks: Pairing<ActiveCheck>;
}

/** The text of a weakening, or a falsy value when there is none, so that a list can hold `condition && text`. */
type Problem = string | false | undefined;

const added = (before: readonly string[] = [], after: readonly string[] = []): string[] =>
  after.filter((item) => !before.includes(item));

const removed = (before: readonly string[], after: readonly string[]): string[] => added(after, before);

function commandProblems(
  was: ActiveCheck,
  now: ActiveCheck,
  follow: (words?: readonly string[]) => string[],
  delta: Delta,
): Problem[] {
  const [oldTool, newTool] = [was, now].map(({ adapter, entry }) => entry.command ?? adapter?.name);
  // A custom command may be a script of the project's, which may have moved.
  const [movedTool] = follow([oldTool ?? '']);
  if (movedTool !== (newTool ?? '')) return [`now runs ${newTool}, not ${oldTool}`];
  if (was.adapter && now.adapter && was.adapter.slot !== now.adapter.slot)
    return [`now fills the slot ${now.adapter.slot}, not ${was.adapter.slot}`];

  const defaultArgs = typeof was.adapter?.args === 'object' ? was.adapter.args : [];
  const oldArgs = follow(was.entry.args ?? defaultArgs);
  const newArgs = now.entry.args ?? defaultArgs;
  // One more path widens a known tool, but a custom command may do anything with it.
  const isHarmless = was.entry.command === undefined ? checksNoLess : addsOnlyHarmlessFlags;
  // A subcommand, as in `biome check`, is no path, so the first path after it narrows the check.
  const [first = ''] = oldArgs;
  const isSubcommand =
    first === newArgs[0] && /^\w+$/.test(first) && !delta.exists(path.posix.join(now.directory, first));
  if (isHarmless(oldArgs.slice(Number(isSubcommand)), newArgs.slice(Number(isSubcommand)))) return [];
  const describe = (args: readonly string[]): string => shellLine(args) || 'none';
  return [`has arguments that may check less: ${describe(newArgs)} (they were: ${describe(oldArgs)})`];
}

/** Describes the first of the check's scripts or targets that no longer runs, or that may check less now. */
function scriptProblem(was: ActiveCheck, now: ActiveCheck, delta: Delta): Problem {
  const textOf = ({ lines }: Task): string => lines.map(({ text }) => text).join(' && ');
  const current = new Map(now.tasks.map((task) => [`${task.directory} ${task.kind} ${task.name}`, textOf(task)]));
  for (const task of was.tasks.filter(({ lines }) => lines.length > 0)) {
    const directory = delta.moved(task.directory);
    const text = current.get(`${directory} ${task.kind} ${task.name}`) ?? '';
    // A package that was deleted takes its scripts with it.
    if (!delta.exists(directory) || scriptChecksNoLess(textOf(task), text)) continue;
    const where = directory === now.root ? '' : ` in ${directory}`;
    const kind = task.kind === 'package' ? 'script' : 'target';
    return text === ''
      ? `no longer runs the ${kind} "${task.name}"${where}`
      : `runs a ${kind}${where} that may check less: ${text}`;
  }
  return undefined;
}

function checkProblems(was: ActiveCheck, now: ActiveCheck, delta: Delta): Problem[] {
  const directories = { was: was.directory, now: now.directory };
  const follow = (words: readonly string[] = [], from = directories): string[] =>
    words.map((word) => followMoves(word, from, delta));
  const { entry: before } = was;
  const { entry: after } = now;
  const oldInputs = before.inputs ? follow(before.inputs) : ['**'];
  const lostInput = after.inputs && lostFile(oldInputs, after.inputs, directories, delta);
  const lostMarker = (markers: readonly string[]): boolean =>
    removed(follow(before.detect, { was: was.root, now: now.root }), markers).length > 0;
  const hasMoved = (before.cwd ?? after.cwd) !== undefined && delta.moved(was.directory) !== now.directory;
  const ofCommand = hasMoved
    ? [`now runs in ${now.directory}, not ${was.directory}`]
    : commandProblems(was, now, follow, delta);
  const slotOf = ({ key, entry, adapter }: ActiveCheck): string | undefined =>
    isSlot(key) ? key : (adapter?.slot ?? entry.slot);
  return [
    ...ofCommand,
    ofCommand.length === 0 && scriptProblem(was, now, delta),
    before.command && before.slot && slotOf(now) !== before.slot && `is no longer in the slot ${before.slot}`,
    after.onRequest && !before.onRequest && 'now runs only on request',
    after.skipExitCode !== undefined &&
      after.skipExitCode !== before.skipExitCode &&
      `is now skipped on exit code ${after.skipExitCode}`,
    after.detect && (!before.detect || lostMarker(after.detect)) && `now runs only beside ${after.detect.join(', ')}`,
    lostInput && `no longer has ${lostInput} among its inputs`,
    (JSON.stringify(after.env) !== JSON.stringify(before.env) || after.venv !== before.venv) &&
      'runs with other variables',
    before.findings && !isDeepStrictEqual(before.findings, after.findings) && 'reads its findings in another way',
    after.changedArgs && String(after.changedArgs) !== String(before.changedArgs) && 'has new changedArgs',
  ];
}

/** Returns a function that describes the needs that a check has lost. A need may be renamed, or reached through another. */
function lostNeeds(
  { pairs }: Pairing<ActiveCheck>,
  after: ComparablePlan,
): (was: ActiveCheck, now: ActiveCheck) => Problem[] {
  const partners = new Map(pairs.map(([was, now]) => [was.name, now]));
  const needsOf = needsAmong(after.checks);
  return (was, now) => {
    const kept = needsOf([now]);
    // A need that is gone altogether is reported as a check that no longer runs.
    return was.needs.map((name) => {
      const need = partners.get(name);
      return need && !kept.has(need) && `no longer needs ${need.name}`;
    });
  };
}

function targetProblems(before: ComparablePlan, after: ComparablePlan, delta: Delta): Problem[] {
  return after.targets.flatMap(({ name, pack, root, include, exclude }) => {
    const old = before.targets.find((target) => target.pack === pack && delta.moved(target.root) === root);
    const isNewDirectory = !old && (before.targets.length > 0 || root !== '.');
    if (isNewDirectory) return [];
    const directories = { was: old?.root ?? root, now: root };
    const follow = (globs: readonly string[] | undefined): string[] | undefined =>
      globs?.map((glob) => followMoves(glob, directories, delta));
    const lost = lostFile(follow(old?.include) ?? ['**'], include ?? ['**'], directories, delta);
    return [
      lost && `the target ${name} no longer includes ${lost}`,
      ...added(follow(old?.exclude), exclude).map((glob) => `the target ${name} now excludes "${glob}"`),
    ];
  });
}

function projectProblems(before: ComparablePlan, after: ComparablePlan, delta: Delta): Problem[] {
  const [was, now] = [before.config, after.config];
  const followFromRoot = (item: string): string => followMoves(item, { was: '.', now: '.' }, delta);
  const newItems = (key: string, from: readonly string[] = [], to?: readonly string[]): string[] =>
    added(from.map(followFromRoot), to).map((item) => `${key} now holds "${item}"`);
  const only = now.gate?.only;
  const isGateNarrower = only && (!was.gate?.only || removed(was.gate.only, only).length > 0);
  // A preset may not be installed, so what it switches on is unknown, and any check that is newly off counts.
  const newlyDisabled = after.presets.length > 0 ? added(disabledIn(before), disabledIn(after)) : [];
  const disabledPresetChecks = newlyDisabled.filter((key) => !before.checks.some((check) => check.key === key));
  return [
    ...removed(before.presets, after.presets).map((preset) => `it no longer extends "${preset}"`),
    was.requirePins && !now.requirePins && 'requirePins was turned off',
    ...newItems('cacheIgnore', was.cacheIgnore, now.cacheIgnore),
    ...newItems('unclaimed.ignore', was.unclaimed?.ignore, now.unclaimed?.ignore),
    ...newItems('gate.skip', was.gate?.skip, now.gate?.skip),
    isGateNarrower && `the gate now runs only ${only.join(', ')}`,
    now.gate?.changed && !was.gate?.changed && 'the gate now checks only what changed',
    now.changedBase !== was.changedBase && now.gate?.changed && `the gate now compares with ${now.changedBase}`,
    ...disabledPresetChecks.map((key) => `the check ${key} no longer runs`),
    ...targetProblems(before, after, delta),
  ];
}

function disabledIn({ config }: ComparablePlan): string[] {
  const owners = [config, ...Object.values(config.packs ?? {}), ...Object.values(config.targets ?? {})];
  return owners.flatMap(({ checks = {} }) => Object.keys(checks).filter((key) => checks[key] === false));
}

function pairChecks(before: readonly ActiveCheck[], after: readonly ActiveCheck[], delta: Delta): Pairing<ActiveCheck> {
  const toolOf = ({ root, adapter }: ActiveCheck): string | undefined =>
    adapter && `${delta.moved(root)} ${adapter.name} ${adapter.slot}`;
  const withTool =
    (part: (check: ActiveCheck) => unknown) =>
    (check: ActiveCheck): string | undefined =>
      check.adapter && JSON.stringify([toolOf(check), part(check)]);
  return (
    new Pairing(before, after)
      // A tool that moved to a check of another name still runs.
      .by(withTool(({ key, entry }) => [key, entry.args]))
      .by(withTool(({ entry }) => entry.args))
      .by(withTool(({ key }) => key))
      .by(toolOf)
      .by(({ root, pack, key }) => `${delta.moved(root)} ${pack} ${key}`)
      // A custom check that was only renamed keeps its command.
      .by(({ root, entry }) => entry.command && JSON.stringify([root, entry.command, entry.args]))
      // A custom check may become a check that uses the same tool.
      .by(
        ({ root, entry }) => entry.command && `${root} ${entry.command}`,
        ({ root, adapter }) => adapter && `${root} ${adapter.name}`,
      )
      // A check of the whole repository covers what one target's did.
      .by(
        ({ pack, key }) => (pack === 'repo' ? key : undefined),
        ({ root, key }) => (root === '.' ? key : undefined),
      )
  );
}

/** Finds the checks that the change removes, narrows or runs in another way. `projectRoot` is absolute. */
export async function compareChecks(delta: Delta, projectRoot: string): Promise<CheckChanges> {
  const [earlier, after] = await Promise.all([
    planOfEarlierVersion(delta, projectRoot),
    planOfVersion(delta.after, delta, projectRoot),
  ]);
  const before = earlier ?? after;
  const checks = pairChecks(before.checks, after.checks, delta);
  // A directory that was deleted takes its checks with it.
  const dropped = checks.gone.filter(({ root }) => delta.exists(delta.moved(root)));
  const weakening = (file: string, message: string): Weakening => ({ kind: 'check', file, message });
  const needProblems = lostNeeds(checks, after);
  const weakenings = [
    ...dropped.map(({ name, source }) =>
      weakening(delta.changed.has(source) ? source : CONFIG_FILE, `the check ${name} no longer runs`),
    ),
    ...checks.pairs.flatMap(([was, now]) =>
      [...checkProblems(was, now, delta), ...needProblems(was, now)].flatMap((problem) =>
        problem ? [weakening(now.source, `the check ${now.name} ${problem}`)] : [],
      ),
    ),
    ...projectProblems(before, after, delta).flatMap((problem) => (problem ? [weakening(CONFIG_FILE, problem)] : [])),
  ];
  return { weakenings, checks };
}
