import path from 'node:path';

import { UserError } from '../../core/errors.ts';
import { splitLines } from '../../core/text.ts';
import { ancestorsOf } from '../../repo/files.ts';
import type { Adapter, Invocation, ParseInput, RunContext, ToolReport } from '../adapter.ts';
import { findingsInHunks } from '../diff-findings.ts';
import { asOperand } from '../reads.ts';
import { compilerErrors } from './compiler-errors.ts';
import { GO_PROJECT } from './packages.ts';

/** Keeps a command line far below the system's limit. */
const FILES_PER_START = 1000;

/** What the go command leaves out of `./...`. gofmt itself would walk into all of it. */
export const OUTSIDE_PACKAGES = /(^|\/)(vendor\/|testdata\/|[._])/;

const flagsIn = (args: readonly string[]): string[] => args.filter((arg) => arg.startsWith('-'));

/** The Go files in scope that lie under the paths in the arguments. */
function filesFor({ args, files, cwd }: Invocation): string[] {
  const named = args.filter((arg) => !arg.startsWith('-'));
  const paths = new Set(named.map((name) => path.resolve(cwd, name.replace(/\/\.\.\.$/, ''))));
  const isNamed = (file: string): boolean =>
    paths.size === 0 || ancestorsOf(path.join(cwd, file)).some((at) => paths.has(at));
  return files.filter((file) => file.endsWith('.go') && !OUTSIDE_PACKAGES.test(file) && isNamed(file)).map(asOperand);
}

async function run(context: RunContext): Promise<number> {
  const files = filesFor(context);
  if (files.length === 0)
    throw new UserError('gofmt found no Go file to check. Add one, or fix the paths in its args.');
  let worst = 0;
  for (let start = 0; start < files.length; start += FILES_PER_START) {
    const batch = files.slice(start, start + FILES_PER_START);
    // oxlint-disable-next-line no-await-in-loop -- they write to one artifact
    worst = Math.max(worst, await context.exec(['-d', '-e', ...flagsIn(context.args), ...batch]));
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
  if (exitCode < 2) return { findings };
  return { findings: [...findings, ...compilerErrors(stderr)], incomplete: 'gofmt could not read or parse a file' };
}

export const gofmt: Adapter = {
  name: 'gofmt',
  slot: 'format',
  description: 'Formatting (gofmt)',
  detect: { files: GO_PROJECT },
  tool: { bin: 'gofmt', mise: ['go'] },
  dropFlags: ['-w', '-l', '-d', '-e', '-r='],
  fixArgs: (invocation) => ['-w', ...flagsIn(invocation.args), ...filesFor(invocation)],
  run,
  output: { from: 'stdout', format: 'text' },
  parse,
  baseline: true,
  reads: { kind: 'analyser', only: ['**/*.go'] },
  perFile: {
    configs: [],
    args(files, invocation) {
      const changed = new Set(files.map(asOperand));
      const judged = filesFor(invocation).filter((file) => changed.has(file));
      return judged.length === 0 ? 'none' : [...flagsIn(invocation.args), ...judged];
    },
  },
};
