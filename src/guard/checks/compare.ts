import path from 'node:path';

import { shellLine } from '../../lib/text.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Weakening } from '../../model/weakening.ts';
import type { PackageScript } from '../../project/scripts/steps.ts';
import type { Delta } from '../delta.ts';
import { followMoves, lostFile } from '../globs.ts';
import { Pairing } from '../pairing.ts';
import { type ActiveCheck, type ComparablePlan, planOfEarlierVersion, planOfVersion } from './active-checks.ts';
import { checksNoLess, scriptChecksNoLess } from './arguments.ts';

export interface CheckChanges {
  readonly weakenings: readonly Weakening[];
  /** Checks at the two moments, whatever their targets are called. */
  readonly checks: Pairing<ActiveCheck>;
}

type Problem = string | false | undefined;

const added = (before: readonly string[] = [], after: readonly string[] = []): string[] =>
  after.filter((item) => !before.includes(item));

function commandProblems(
  was: ActiveCheck,
  now: ActiveCheck,
  follow: (words?: readonly string[]) => string[],
): Problem[] {
  const [oldTool, newTool] = [was, now].map(({ adapter, entry }) => entry.command ?? adapter?.name);
  if (follow([oldTool ?? ''])[0] !== (newTool ?? '')) return [`now runs ${newTool}, not ${oldTool}`];
  const defaults = typeof was.adapter?.args === 'object' ? was.adapter.args : undefined;
  const [before, after] = [was.entry.args ?? defaults, now.entry.args ?? defaults];
  const oldArgs = follow(before);
  const isOperandFree = was.entry.command === undefined || added(oldArgs, after).every((word) => word.startsWith('-'));
  return [
    !(checksNoLess(oldArgs, after ?? []) && isOperandFree) &&
      `has arguments that may check less: ${shellLine(after ?? []) || 'none'} (they were: ${shellLine(oldArgs) || 'none'})`,
  ];
}

/** The first of the check's scripts that may check less now. One that it no longer calls shows in the caller's text. */
function scriptProblem(was: ActiveCheck, now: ActiveCheck, delta: Delta): Problem {
  const directoryOf = ({ root }: ActiveCheck, { owner }: PackageScript): string =>
    path.posix.join(root, owner.directory);
  const textOf = ({ owner, name }: PackageScript): string => owner.manifest.scripts[name] ?? '';
  const current = new Map(now.scripts.map((script) => [`${directoryOf(now, script)} ${script.name}`, textOf(script)]));
  for (const script of was.scripts) {
    const directory = delta.moved(directoryOf(was, script));
    const text = current.get(`${directory} ${script.name}`) ?? '';
    // A package that was deleted takes its scripts with it.
    if (!delta.exists(directory) || scriptChecksNoLess(textOf(script), text)) continue;
    const where = directory === now.root ? '' : ` in ${directory}`;
    return text === ''
      ? `no longer runs the script "${script.name}"${where}`
      : `runs a script${where} that may check less: ${text}`;
  }
  return undefined;
}

function checkProblems(was: ActiveCheck, now: ActiveCheck, delta: Delta): Problem[] {
  const place = { was: was.root, now: now.root };
  const follow = (words: readonly string[] = []): string[] => words.map((word) => followMoves(word, place, delta));
  const { entry: before } = was;
  const { entry: after } = now;
  const unread = after.inputs && lostFile(before.inputs ? follow(before.inputs) : ['**'], after.inputs, place, delta);
  const ofCommand = commandProblems(was, now, follow);
  return [
    ...ofCommand,
    !ofCommand.some(Boolean) && scriptProblem(was, now, delta),
    after.onRequest && !before.onRequest && 'now runs only on request',
    after.skipExitCode !== undefined &&
      after.skipExitCode !== before.skipExitCode &&
      `is now skipped on exit code ${after.skipExitCode}`,
    after.detect &&
      (!before.detect || added(after.detect, follow(before.detect)).length > 0) &&
      `now runs only beside ${after.detect.join(', ')}`,
    unread && `no longer has ${unread} among its inputs`,
    JSON.stringify(after.env) !== JSON.stringify(before.env) && 'runs with other variables',
    after.changedArgs && String(after.changedArgs) !== String(before.changedArgs) && 'has new changedArgs',
  ];
}

function targetProblems(before: ComparablePlan, after: ComparablePlan, delta: Delta): Problem[] {
  return after.targets.flatMap(({ name, pack, root, include, exclude }) => {
    const old = before.targets.find((target) => target.pack === pack && delta.moved(target.root) === root);
    const isNewDirectory = !old && (before.targets.length > 0 || root !== '.');
    if (isNewDirectory) return [];
    const place = { was: old?.root ?? root, now: root };
    const follow = (globs: readonly string[] | undefined): string[] | undefined =>
      globs?.map((glob) => followMoves(glob, place, delta));
    const lost = lostFile(follow(old?.include) ?? ['**'], include ?? ['**'], place, delta);
    return [
      lost && `the target ${name} no longer includes ${lost}`,
      ...added(follow(old?.exclude), exclude).map((glob) => `the target ${name} now excludes "${glob}"`),
    ];
  });
}

function projectProblems(before: ComparablePlan, after: ComparablePlan, delta: Delta): Problem[] {
  const [was, now] = [before.config, after.config];
  const grown = (key: string, from: readonly string[] = [], to?: readonly string[]): string[] =>
    added(
      from.map((item) => followMoves(item, { was: '.', now: '.' }, delta)),
      to,
    ).map((item) => `${key} now holds "${item}"`);
  const only = now.gate?.only;
  return [
    ...added(after.presets, before.presets).map((preset) => `it no longer extends "${preset}"`),
    was.requirePins && !now.requirePins && 'requirePins was turned off',
    ...grown('cacheIgnore', was.cacheIgnore, now.cacheIgnore),
    ...grown('unclaimed.ignore', was.unclaimed?.ignore, now.unclaimed?.ignore),
    ...grown('gate.skip', was.gate?.skip, now.gate?.skip),
    only && (!was.gate?.only || added(only, was.gate.only).length > 0) && `the gate now runs only ${only.join(', ')}`,
    now.gate?.changed && !was.gate?.changed && 'the gate now checks only what changed',
    now.changedBase !== was.changedBase && now.gate?.changed && `the gate now compares with ${now.changedBase}`,
    // What a preset switches on is not known here, so any check that is newly off counts.
    ...(after.presets.length > 0 ? added(disabledIn(before), disabledIn(after)) : [])
      .filter((key) => !before.checks.some((check) => check.key === key))
      .map((key) => `the check ${key} no longer runs`),
    ...targetProblems(before, after, delta),
  ];
}

function disabledIn({ config }: ComparablePlan): string[] {
  const owners = [config, ...Object.values(config.packs ?? {}), ...Object.values(config.targets ?? {})];
  return owners.flatMap(({ checks = {} }) => Object.keys(checks).filter((key) => checks[key] === false));
}

/** What the change does to the set of checks, and to how each is run. */
export async function compareChecks(delta: Delta, top: string): Promise<CheckChanges> {
  const [before, after] = await Promise.all([planOfEarlierVersion(delta, top), planOfVersion(delta.after, delta, top)]);
  const placed = ({ root, pack, key }: ActiveCheck): string => `${delta.moved(root)} ${pack} ${key}`;
  const checks = new Pairing(before?.checks ?? after.checks, after.checks)
    .by(placed)
    // A custom check that was only renamed.
    .by(({ root, entry }) => entry.command && JSON.stringify([root, entry.command, entry.args]))
    // A check of the whole repository covers what one target's did.
    .by(
      ({ pack, key }) => (pack === 'repo' ? key : undefined),
      ({ root, key }) => (root === '.' ? key : undefined),
    );
  const weakening = (file: string, message: string): Weakening => ({ kind: 'check', file, message });
  const stillThere = checks.gone.filter(({ root }) => delta.exists(delta.moved(root)));
  const weakenings = [
    ...stillThere.map(({ name, source }) =>
      weakening(delta.changed.has(source) ? source : CONFIG_FILE, `the check ${name} no longer runs`),
    ),
    ...checks.pairs.flatMap(([was, now]) =>
      checkProblems(was, now, delta).flatMap((problem) =>
        problem ? [weakening(now.source, `the check ${now.name} ${problem}`)] : [],
      ),
    ),
    ...projectProblems(before ?? after, after, delta).flatMap((problem) =>
      problem ? [weakening(CONFIG_FILE, problem)] : [],
    ),
  ];
  return { weakenings, checks };
}
