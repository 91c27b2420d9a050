import { commandsOf, type FoundCommand, wayOf, WAYS } from '../../discovery/commands.ts';
import { inSlotOrder, unclaimedPaths } from '../../discovery/config.ts';
import type { DetectedSetup } from '../../discovery/detect-setup.ts';
import type { Drift } from '../../discovery/drift.ts';
import { type FoundCheck, fullNameOf } from '../../discovery/found-check.ts';
import type { Repository } from '../../discovery/projects.ts';
import { oneLine, plural, shellLine, truncate } from '../../lib/text.ts';
import { stringAt, stringsIn, valueAt } from '../../lib/unknown.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import { runsScript } from '../../tasks/tool-uses.ts';

type TableRow = readonly [check: string, command: string, source: string];

const COMMAND_WIDTH = 56;
const MAX_LISTED = 12;

const HEADINGS: Readonly<Record<FoundCommand['way'], string>> = {
  tool: 'Known tools, each with its cache and, but for tests, its baseline:',
  'as-written': 'Run as written:',
  'on-request': 'Not run by default, but with --include <check>:',
  'not-run': 'Not run:',
};

function listOf(items: readonly string[]): string {
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : '';
  return oneLine(items.slice(0, MAX_LISTED).join(', ')) + more;
}

const sourceOf = ({ file, task }: FoundCommand, count: number): string =>
  `[${file}: ${task}${count > 1 ? `, and ${count - 1} more` : ''}]`;

/** A workspace's members often have the same command, which then gets one row. */
function rowsOfNotRun(commands: readonly FoundCommand[]): TableRow[] {
  const notRun = commands.filter(({ way }) => way === 'not-run');
  return [...Map.groupBy(notRun, ({ command, reason }) => `${command} ${reason}`).values()].flatMap(
    ([first, ...others]): TableRow[] =>
      first ? [['', first.command, `${sourceOf(first, others.length + 1)} ${first.reason}`]] : [],
  );
}

/** A check's row shows what its entry starts, and the first command that led to it. */
function rowOf(check: FoundCheck, hasTargets: boolean): TableRow {
  const { entry, evidence, whyOnRequest } = check;
  const commands = [...commandsOf([check], [], hasTargets).values()];
  const program = stringAt(entry) ?? stringAt(entry, 'use') ?? stringAt(entry, 'command') ?? '';
  const args = stringsIn(valueAt(entry, 'args'));
  const line = runsScript(stringAt(entry) ?? stringAt(entry, 'use'))
    ? `the "${args[0] ?? check.slot}" script`
    : shellLine([program, ...args]);
  const source = commands[0] ? sourceOf(commands[0], commands.length) : `[${evidence}]`;
  return [fullNameOf(check, hasTargets), line, `${source} ${whyOnRequest ?? ''}`];
}

/** The table that says what becomes of each command. */
function describeCommands(
  checks: readonly FoundCheck[],
  commands: readonly FoundCommand[],
  hasTargets: boolean,
): string[] {
  const shown = checks.filter(({ isPlaceholder, whyOnRequest }) => !isPlaceholder || whyOnRequest !== undefined);
  const inOrder = [...Map.groupBy(shown, ({ target }) => hasTargets && target).values()].flatMap(inSlotOrder);
  return WAYS.flatMap((way) => {
    const found =
      way === 'not-run'
        ? rowsOfNotRun(commands)
        : inOrder.filter((check) => wayOf(check) === way).map((check) => rowOf(check, hasTargets));
    const rows = found.map(
      ([check, command, source]) => [check, truncate(oneLine(command), COMMAND_WIDTH), oneLine(source)] as const,
    );
    const [names = 0, texts = 0] = [0, 1].map((column) =>
      Math.min(Math.max(...rows.map((row) => row[column]?.length ?? 0)), COMMAND_WIDTH),
    );
    const lines = rows.map(
      ([check, command, source]) =>
        `  ${names > 0 ? `${check.padEnd(names)}  ` : ''}${command.padEnd(texts)}  ${source}`,
    );
    return lines.length > 0 ? [`\n${HEADINGS[way]}`, ...lines] : [];
  });
}

function describeUnread({ unread }: DetectedSetup): string[] {
  const lines = unread.map(
    ({ file, reason }) => `  ${oneLine(reason.startsWith(file) ? reason : `${file}: ${reason}`)}`,
  );
  return lines.length > 0 ? ['\nCould not be read, so not run:', ...lines] : [];
}

function describeTargets({ targets, hasTargets, members }: DetectedSetup, { packageManager }: Repository): string[] {
  const found = [
    ...new Set(targets.map(({ pack }) => pack)),
    ...(packageManager ? [packageManager] : []),
    ...(members.length > 0 ? [`a workspace of ${plural(members.length, 'package')}`] : []),
  ];
  const targetLines = targets.map(
    ({ name, pack, root }) => `    "${name}": { "lang": "${pack}", "root": ${JSON.stringify(root)} }`,
  );
  return [
    `An existing repository: ${found.join(', ') || 'no language that checkride knows'}.`,
    ...(hasTargets ? ['\nIts parts are checked as targets:', '  "targets": {', targetLines.join(',\n'), '  }'] : []),
  ];
}

function countsOf({ commands, unread }: DetectedSetup): string {
  const count = (...ways: FoundCommand['way'][]): number =>
    [...commands.values()].filter(({ way }) => ways.includes(way)).length;
  const counts = `${count('tool')} by known tools, ${count('as-written')} as written, ${count('on-request', 'not-run') + unread.length} not run by default`;
  return `${plural(commands.size + unread.length, 'command')}: ${counts}.`;
}

/** Describes for the user what was found, and what becomes of each command. */
export function describeSetup(setup: DetectedSetup, repository: Repository): string[] {
  const { checks, commands, others, optIn, hasTargets } = setup;
  const otherNames = [...new Set(others.map(({ name }) => name))];
  const unclaimed = unclaimedPaths(setup, repository.files);
  const checksCode = checks.some(
    (check) => check.target !== undefined && !check.isPlaceholder && wayOf(check) !== 'on-request',
  );
  return [
    ...describeTargets(setup, repository),
    ...describeCommands(checks, [...commands.values()], hasTargets),
    ...describeUnread(setup),
    '',
    countsOf(setup),
    ...(otherNames.length > 0 ? [`Not run, since they are not named as checks: ${listOf(otherNames)}.`] : []),
    ...(unclaimed.length > 0
      ? [`In no target, and listed under "unclaimed.ignore" in ${CONFIG_FILE}: ${listOf(unclaimed)}.`]
      : []),
    ...(checksCode ? [] : ['No tool checks the code yet.']),
    ...optIn.map(({ slot, tool }) => `Found ${tool}, whose slot is opt-in: "init --add ${slot}" turns it on.`),
  ];
}

/** Describes what a later run of `init` adds. `written` are the checks that it puts in the config. */
export function describeDrift({ setup, gained }: Drift, written: readonly FoundCheck[]): string[] {
  const added = written.filter(({ entry, isPlaceholder }) => entry !== false && !isPlaceholder);
  const table = describeCommands(added, gained, setup.hasTargets);
  const next = added.length > 0 ? ['\nIf the new checks have old findings, "init --baseline" grandfathers them.'] : [];
  return table.length > 0 ? ['These are new since then.', ...table, ...next, ''] : [];
}
