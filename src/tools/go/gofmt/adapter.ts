import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { findingsInHunks, type Hunk } from '../../shared/diff-findings.ts';
import { fileList } from '../../shared/file-list.ts';
import { wholeLines } from '../../shared/parsing.ts';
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

const FILE_HEADER = /^diff (?:-u )?(.+)\.orig \1\n--- .*\n\+\+\+ .*\n$/;
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@$/;

/** Its header says how many lines it has before and after the change. */
function hunkOf(file: string, text: string): Hunk {
  const [header = '', ...body] = wholeLines(text);
  const [, start, before = 1, after = 1] = HUNK_HEADER.exec(header) ?? [];
  // A backslash starts the note that a file has no final newline.
  const lines = body.filter((line) => !line.startsWith('\\'));
  const count = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length;
  const [kept, removed, added] = [count(' '), count('-'), count('+')];
  const addsUp = kept + removed === Number(before) && kept + added === Number(after);
  if (start === undefined || !addsUp || kept + removed + added !== lines.length || kept === lines.length)
    throw new Error(`a damaged diff of ${file}`);
  return { file, start: Math.max(1, Number(start)), lines };
}

function hunksOfFile(diff: string): Hunk[] {
  const [header = '', ...hunks] = diff.split(/(?<=\n)(?=@@ )/);
  const file = FILE_HEADER.exec(header)?.[1];
  if (file === undefined || hunks.length === 0) throw new Error(header);
  return hunks.map((hunk) => hunkOf(file, hunk));
}

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  const diffs = text === '' ? [] : text.split(/(?<=\n)(?=diff )/);
  const findings = findingsInHunks(diffs.flatMap(hunksOfFile), 'gofmt');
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
