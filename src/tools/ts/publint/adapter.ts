import path from 'node:path';

import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { wholeLines } from '../../shared/parsing.ts';
import { requireLibraries } from '../shared/libraries.ts';
import { PACKS_TARBALL, packTarball } from '../shared/tarball.ts';

/** `run` prints this heading before each package's report, since publint names only the tarball. */
const HEADING = /^# (.*package\.json)\n/m;

async function run(context: RunContext): Promise<number> {
  let worst = 0;
  for (const { directory } of requireLibraries(context)) {
    const tarball = await packTarball(context, directory);
    context.print(`# ${path.posix.join(directory, 'package.json')}\n`);
    worst = Math.max(
      worst,
      await context.exec(['run', path.basename(tarball), ...context.args], { cwd: path.dirname(tarball) }),
    );
  }
  return worst;
}

const LEVELS: Readonly<Record<string, string>> = {
  'Errors:': 'error',
  'Warnings:': 'warning',
  'Suggestions:': 'suggestion',
};

function findingsOf(file: string, report: string): Finding[] {
  const findings: Finding[] = [];
  let rule: string | undefined;
  let position = 0;
  const lines = wholeLines(report).filter(Boolean);
  if (lines.filter((line) => line.startsWith('Running publint')).length !== 1)
    throw new Error(`no single report on ${file}`);
  for (const line of lines) {
    const [, number, message] = /^(\d+)\. (.+)/.exec(line) ?? [];
    if (LEVELS[line] !== undefined) [rule, position] = [LEVELS[line], 0];
    else if (rule !== undefined || message !== undefined) {
      // Each level's findings are numbered from 1, and only findings and levels may follow the first level.
      position += 1;
      if (rule === undefined || message === undefined || Number(number) !== position) throw new Error(line);
      findings.push({ file, line: null, rule, message, gates: rule === 'error' });
    }
  }
  if (findings.length === 0 && !/^All good!$/m.test(report)) throw new Error(`no verdict on ${file}`);
  return findings;
}

function parse({ text }: ParseInput): ToolReport {
  const [before, ...parts] = text.split(HEADING);
  if (parts.length === 0) throw new Error('no package was checked');
  if (before) throw new Error('a report names no package');
  return {
    findings: parts.flatMap((file, index) => (index % 2 === 0 ? findingsOf(file, parts[index + 1] ?? '') : [])),
  };
}

export const publintAdapter: AdapterDefinition = {
  ...PACKS_TARBALL,
  slot: 'publint',
  description: 'Package manifest (publint)',
  detect: { packages: ['publint'] },
  program: { bin: 'publint', npm: 'publint' },
  subcommand: ['run'],
  dropFlags: ['--pack='],
  run,
  output: { from: 'stdout', format: 'text' },
  parse,
  baseline: true,
};
