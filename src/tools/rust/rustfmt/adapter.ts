import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { findingsInHunks } from '../../shared/diff-findings.ts';
import { wholeLines } from '../../shared/parsing.ts';
import { userConfigs } from '../../shared/reads.ts';
import { CARGO, CARGO_ENV, cargoReads } from '../shared/cargo.ts';
import { renderedErrors } from '../shared/diagnostics.ts';

export const CONFIGS = ['rustfmt.toml', '.rustfmt.toml'];

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  const hunks: { file: string; start: number; lines: string[] }[] = [];
  for (const line of wholeLines(text)) {
    const [, file, start] = /^Diff in (.+?)(?::| at line )(\d+):$/.exec(line) ?? [];
    const wrongEndings = /^Incorrect newline style in (.+)$/.exec(line)?.[1];
    const hunk = hunks.at(-1);
    if (file !== undefined) hunks.push({ file, start: Number(start), lines: [] });
    else if (wrongEndings !== undefined) hunks.push({ file: wrongEndings, start: 1, lines: ['-'] });
    else if (hunk && /^[-+ ]/.test(line)) hunk.lines.push(line);
    else throw new Error(line);
  }
  if (hunks.some(({ lines }) => lines.every((line) => line.startsWith(' ')))) throw new Error('a diff with no change');
  const hasFailed = exitCode !== 0 && /^error|failed/im.test(stderr);
  return {
    findings: [...findingsInHunks(hunks, 'rustfmt'), ...renderedErrors(stderr)],
    incomplete: hasFailed ? 'rustfmt could not read or parse a file' : undefined,
  };
}

export const rustfmtAdapter: AdapterDefinition = {
  slot: 'format',
  description: 'Formatting (rustfmt)',
  detect: { files: [...CONFIGS, 'Cargo.toml'] },
  program: { bin: 'cargo-fmt', mise: ['rust'], rustComponent: 'rustfmt' },
  alsoUses: [CARGO],
  subcommand: ['fmt'],
  reportArgs: ['--check'],
  args: ['--all'],
  dropFlags: [
    '--check',
    '--message-format=',
    '--emit=',
    '--color=',
    '--quiet',
    '-q',
    '--verbose',
    '-v',
    '-l',
    '--files-with-diff',
  ],
  fixArgs: ({ args }) => ['fmt', ...args],
  env: CARGO_ENV,
  run: (context, argv) => context.exec([...argv, ...(argv.includes('--') ? [] : ['--']), '--color=never']),
  output: { from: 'stdout', format: 'text' },
  parse,
  baseline: true,
  reads: (invocation) =>
    cargoReads(invocation, {
      kind: 'analyser',
      never: ['**/*.md'],
      ignored: ['**/*.rs', '**/{Cargo,rustfmt,.rustfmt}.toml'],
      outside: CONFIGS.flatMap((name) => [
        name,
        `~/${name}`,
        ...userConfigs(invocation, `rustfmt/${name}`),
        `~/Library/Application Support/rustfmt/${name}`,
      ]),
    }),
};
