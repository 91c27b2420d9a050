import { splitLines } from '../../../lib/text.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { findingsInHunks } from '../../shared/diff-findings.ts';
import { fileList } from '../../shared/file-list.ts';
import { compilerErrors } from '../shared/compiler-errors.ts';
import { GO_PROJECT } from '../shared/packages.ts';

const REPORT_ARGS = ['-d', '-e'];

/** Keeps a command line far below the system's limit. */
const FILES_PER_START = 1000;

/** What the go command leaves out of `./...`. gofmt itself would walk into all of it. */
const OUTSIDE_PACKAGES = /(^|\/)(vendor\/|testdata\/|[._])/;

const GO_FILES = fileList({
  noun: 'Go files',
  switches: /^-/,
  select: ({ files }) => files.filter((file) => file.endsWith('.go') && !OUTSIDE_PACKAGES.test(file)),
});

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const { flags = [], files = [] } = Object.groupBy(GO_FILES.argsOf(context), (arg) =>
    arg.startsWith('-') ? 'flags' : 'files',
  );
  if (files.length <= FILES_PER_START) return GO_FILES.run(context, argv);
  let worst = 0;
  for (let start = 0; start < files.length; start += FILES_PER_START) {
    // oxlint-disable-next-line no-await-in-loop -- they write to one artifact
    worst = Math.max(
      worst,
      await context.exec([...REPORT_ARGS, ...flags, ...files.slice(start, start + FILES_PER_START)]),
    );
  }
  return worst;
}

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  const hunks: { file: string; start: number; lines: string[] }[] = [];
  let file: string | undefined;
  let lines: string[] = [];
  for (const line of splitLines(text).filter(Boolean)) {
    const named = /^diff (?:-u )?(.+)\.orig \1$/.exec(line)?.[1];
    const start = /^@@ -(\d+)/.exec(line)?.[1];
    if (named !== undefined || start !== undefined) lines = [];
    file = named ?? file;
    if (file === undefined) throw new Error(line);
    if (start === undefined) lines.push(line);
    else hunks.push({ file, start: Math.max(1, Number(start)), lines });
  }
  const findings = findingsInHunks(hunks, 'gofmt');
  if (file !== undefined && findings.length === 0) throw new Error('a diff with no change');
  // The exit code is that of the last file with a fault, so a later diff hides an earlier syntax error.
  const errors = compilerErrors(stderr);
  if (exitCode < 2 && errors.length === 0 && !/^(open|read|stat) /m.test(stderr)) return { findings };
  return { findings: [...findings, ...errors], incomplete: 'gofmt could not read or parse a file' };
}

export const gofmtAdapter: AdapterDefinition = {
  slot: 'format',
  description: 'Formatting (gofmt)',
  detect: { files: GO_PROJECT },
  program: { bin: 'gofmt', mise: ['go'] },
  reportArgs: REPORT_ARGS,
  dropFlags: ['-w', '-l', '-d', '-e', '-r='],
  fixArgs: (invocation) => ['-w', ...GO_FILES.argsOf(invocation)],
  run,
  output: { from: 'stdout', format: 'text' },
  parse,
  baseline: true,
  reads: { kind: 'analyser', only: ['**/*.go'] },
  perFile: { configs: [], args: GO_FILES.narrow },
};
