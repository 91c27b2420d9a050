import type { CheckEntry } from '../../config/schema.ts';
import { oneLine, plural, shellLine } from '../../lib/text.ts';
import { inSlotOrder } from './config.ts';
import type { DetectedSetup, FoundCheck } from './detect-setup.ts';
import type { Repository } from './layout.ts';
import { runsScript } from './uses.ts';

function commandOf(entry: CheckEntry): string {
  if (typeof entry !== 'object') return String(entry);
  const variables = Object.entries(entry.env ?? {}).map(([name, value]) => `${name}=${value}`);
  const program = 'command' in entry ? entry.command : (entry.use ?? '');
  const line =
    !('command' in entry) && runsScript(entry.use)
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

function describeParts({ parts, hasTargets, members }: DetectedSetup, { packageManager }: Repository): string[] {
  const found = [
    ...new Set(parts.map(({ pack }) => pack)),
    ...(packageManager ? [packageManager] : []),
    ...(members.length > 0 ? [`a workspace of ${plural(members.length, 'package')}`] : []),
  ];
  const targets = parts.map(
    ({ name, pack, root }) => `    "${name}": { "lang": "${pack}", "root": ${JSON.stringify(root)} }`,
  );
  return [
    `An existing repository: ${found.join(', ') || 'no language that checkride knows'}.`,
    ...(hasTargets ? ['\nIts parts are checked as targets:', '  "targets": {', targets.join(',\n'), '  }'] : []),
  ];
}

/** Describes for the user what was detected and which checks will run. */
export function describeSetup(setup: DetectedSetup, repository: Repository): string[] {
  const rowOf = ({ part, name, entry, evidence }: FoundCheck): [string, string, string] => [
    part && setup.hasTargets ? `${part.name}:${name}` : name,
    oneLine(commandOf(typeof entry === 'string' ? { use: entry } : entry)),
    oneLine(evidence),
  ];
  const inOrder = setup.hasTargets
    ? [...setup.parts, undefined].flatMap((owner) => inSlotOrder(setup.checks.filter(({ part }) => part === owner)))
    : inSlotOrder(setup.checks);
  const checksCode = setup.checks.some(({ part }) => part !== undefined);
  return [
    ...describeParts(setup, repository),
    '\nThese checks will run:',
    ...tableOf(inOrder.map(rowOf)),
    '',
    ...(checksCode ? [] : ['No tool checks the code yet. "init --add types,lint,test" sets some up.']),
    ...setup.optIn.map(({ slot, tool }) => `Found ${tool}, whose slot is opt-in: "init --add ${slot}" turns it on.`),
    ...setup.left.map(
      ({ command, script }) =>
        `No check runs "${oneLine(command)}", from the script "${oneLine(script)}". To run it, add a custom check.`,
    ),
  ];
}
