import type { CheckEntry } from '../../config/schema.ts';
import { oneLine, plural, shellLine } from '../../lib/text.ts';
import { inSlotOrder } from './config.ts';
import type { DetectedSetup, FoundCheck } from './detect-setup.ts';
import type { Repository } from './layout.ts';
import { runsScript } from './tool-uses.ts';

function commandOf(entry: CheckEntry): string {
  if (typeof entry !== 'object') return String(entry);
  const variables = Object.entries(entry.env ?? {}).map(([name, value]) => `${name}=${value}`);
  const program = 'command' in entry ? entry.command : (entry.use ?? '');
  const isScript = !('command' in entry) && runsScript(entry.use);
  const line = isScript
    ? `the "${entry.args?.[0] ?? 'test'}" script`
    : shellLine([...variables, program, ...(entry.args ?? [])]);
  return entry.onRequest ? `${line}, on request only` : line;
}

function tableOf(rows: readonly (readonly [string, string, string])[]): string[] {
  const widths = [0, 1].map((column) => Math.min(Math.max(...rows.map((row) => row[column]?.length ?? 0)), 44));
  return rows.map(
    ([name, command, why]) => `  ${name.padEnd(widths[0] ?? 0)}  ${command.padEnd(widths[1] ?? 0)}  [${why}]`,
  );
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

/** Describes for the user what was detected and which checks will run. */
export function describeSetup(setup: DetectedSetup, repository: Repository): string[] {
  const rowOf = ({ target, name, entry, evidence }: FoundCheck): [string, string, string] => [
    target && setup.hasTargets ? `${target.name}:${name}` : name,
    oneLine(commandOf(typeof entry === 'string' ? { use: entry } : entry)),
    oneLine(evidence),
  ];
  const inOrder = setup.hasTargets
    ? [...setup.targets, undefined].flatMap((owner) =>
        inSlotOrder(setup.checks.filter(({ target }) => target === owner)),
      )
    : inSlotOrder(setup.checks);
  const checksCode = setup.checks.some(({ target }) => target !== undefined);
  return [
    ...describeTargets(setup, repository),
    '\nThese checks will run:',
    ...tableOf(inOrder.map(rowOf)),
    '',
    ...(checksCode ? [] : ['No tool checks the code yet. "init --add types,lint,test" sets some up.']),
    ...setup.optIn.map(({ slot, tool }) => `Found ${tool}, whose slot is opt-in: "init --add ${slot}" turns it on.`),
    ...setup.notRun.map(
      ({ command, script }) =>
        `No check runs "${oneLine(command)}", from the script "${oneLine(script)}". To run it, add a custom check.`,
    ),
  ];
}
