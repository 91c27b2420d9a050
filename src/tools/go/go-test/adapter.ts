import path from 'node:path';

import * as z from 'zod/mini';

import { isInside } from '../../../lib/fs/paths.ts';
import { onlyOptions } from '../../../lib/process/arguments.ts';
import { asPattern, splitLines } from '../../../lib/text.ts';
import type { FailedTest, Finding } from '../../../model/finding.ts';
import { NAME_SEPARATOR } from '../../../model/test-list.ts';
import { GO, GO_OFFLINE } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { nonBlankLines, parseJson } from '../../shared/parsing.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { affectedDirectories, ALL_PACKAGES, argsForDirectories, testReads } from '../shared/packages.ts';
import { run } from './run.ts';

const Event = z.object({
  Action: z.string(),
  Package: z.optional(z.string()),
  Test: z.optional(z.string()),
  Output: z.optional(z.string()),
  FailedBuild: z.optional(z.string()),
});
type Event = z.infer<typeof Event>;

const LOGGED = /^\s+(.+\.go):(\d+): (.*)$/;
const STACK_FRAME = /^\s+(\/.+\.go):(\d+)(?: \+0x|$)/;
const NOISE = /^\s*(=== |--- |FAIL\b|PASS$|exit status|$)/;

const nameOf = ({ Package, Test }: Event): string => `${Package} ${Test ?? ''}`;

/** Where a panic left the project's code, or else the last line that the test logged. */
function failureAt(lines: readonly string[], cwd: string): Pick<Finding, 'file' | 'line' | 'message'> {
  const panic = lines.find((line) => /^(panic|fatal error|WARNING: DATA RACE)\b/.test(line));
  const frame = lines.map((line) => STACK_FRAME.exec(line)).find((match) => match && isInside(cwd, match[1] ?? ''));
  if (panic && frame) return { file: frame[1] ?? null, line: Number(frame[2]), message: panic };
  const index = panic ? -1 : lines.findLastIndex((line) => LOGGED.test(line));
  const [, file, line, logged = ''] = LOGGED.exec(lines[index] ?? '') ?? [];
  const rest = lines.slice(index + 1).filter((text) => !NOISE.test(text));
  const message =
    panic ??
    [logged, ...rest.slice(0, 20)]
      .map((text) => text.trim())
      .join('\n')
      .trim();
  return { file: file ?? null, line: file ? Number(line) : null, message };
}

const testNameOf = ({ Package, Test = '' }: Event): string => [Package, ...Test.split('/')].join(NAME_SEPARATOR);

/** A test may log several errors, so its output is all that it logged but the line that the message starts with. */
function failedTestOf(first: Event, lines: readonly string[], message: string, args: readonly string[]): FailedTest {
  const stack = lines.findIndex((line) => /^(panic|goroutine \d+)\b/.test(line));
  const logged = lines.slice(0, stack < 0 ? undefined : stack).filter((line) => !NOISE.test(line));
  const isRepeat =
    logged.filter((line) => LOGGED.test(line)).length === 1 &&
    LOGGED.exec(logged[0] ?? '')?.[3] === message.split('\n')[0];
  const only = first.Test?.split('/').map((part) => `^${asPattern(part)}$`);
  const build = [...onlyOptions(args, '-tags', '-mod'), ...args.filter((arg) => arg === '-race')];
  return {
    name: testNameOf(first),
    output: logged
      .slice(Number(isRepeat))
      .map((line) => line.replace(/^(\s+)\/.*?([^/]+\.go:\d+: )/, '$1$2'))
      .join('\n'),
    rerun: ['test', ...build, ...(only ? ['-run', only.join('/')] : []), first.Package ?? '.'],
  };
}

/** Lists the failed tests. A parent that failed only because its subtest did is left out, and so is the package. */
function failuresIn(events: readonly Event[], { cwd, args }: ParseInput): Finding[] {
  const byTest = Map.groupBy(events, nameOf);
  const started = [...byTest.values()].filter((own) => own.some(({ Action }) => Action === 'run' || Action === 'fail'));
  // A test that timed out or ended the process has no closing event.
  const failed = started.filter(
    (own) =>
      own.some(({ Action }) => Action === 'fail') || !own.some(({ Action }) => Action === 'pass' || Action === 'skip'),
  );
  const parents = new Set(
    failed.flatMap(([first]) =>
      first?.Test ? [`${first.Package} `, `${first.Package} ${path.posix.dirname(first.Test)}`] : [],
    ),
  );
  return failed.flatMap((own) => {
    const [first] = own;
    const output = own.map(({ Output }) => Output ?? '').join('');
    const isUnbuilt = own.some(({ FailedBuild }) => FailedBuild) || /\[(build|setup) failed\]/.test(output);
    if (!first || isUnbuilt) return [];
    const { message, ...place } = failureAt(splitLines(output), cwd);
    if (parents.has(nameOf(first)) && (place.file === null || !first.Test)) return [];
    const test = failedTestOf(first, splitLines(output), message, args);
    return [
      {
        ...place,
        rule: 'failed-test',
        message: `${first.Test ?? first.Package}: ${message || 'failed'}`,
        gates: true,
        test,
      },
    ];
  });
}

function parse(input: ParseInput): ToolReport {
  const { text, stderr, exitCode } = input;
  // Before Go 1.24, a package that did not build is a line of plain text.
  const events = nonBlankLines(text)
    .filter((line) => !line.startsWith('FAIL\t'))
    .map((line) => parseJson(line, Event));
  const ran = events.filter(({ Action, Test }) => (Action === 'pass' || Action === 'fail') && Test !== undefined);
  const tests = { '': ran.map(testNameOf) };
  if (exitCode === 0 && !events.some(({ Action }) => Action === 'fail')) {
    return {
      findings: [],
      tests,
      incomplete: ran.length > 0 ? undefined : 'go test ran no tests. Add one, or turn the check off in the config',
    };
  }
  const buildOutput = events.map(({ Action, Output }) => (Action === 'build-output' ? Output : '')).join('') + stderr;
  return {
    findings: [...compilerErrors(buildOutput), ...failuresIn(events, input)],
    tests,
    incomplete: missingModules(buildOutput),
  };
}

/** Members with no tests would look like a run that found none, so then everything runs. */
async function affected(changed: readonly string[], context: RunContext): Promise<string[] | 'none' | undefined> {
  const directories = await affectedDirectories(changed, context);
  const tests = context.files.filter((file) => file.endsWith('_test.go'));
  const isTested =
    directories?.length === 0 || directories?.some((directory) => tests.some((file) => isInside(directory, file)));
  return isTested ? argsForDirectories(directories, context.args) : undefined;
}

export const goTestAdapter: AdapterDefinition = {
  slot: 'test',
  description: 'Tests (go test)',
  detect: { files: ['**/*_test.go'] },
  program: GO,
  subcommand: ['test'],
  reportArgs: ['-json', '-fullpath'],
  args: [ALL_PACKAGES],
  dropFlags: ['-json', '-c', '-o=', '-coverprofile=', '-n', '-x'],
  env: GO_OFFLINE,
  run,
  output: { from: 'stdout', format: 'jsonl' },
  parse,
  reads: testReads,
  affected,
};
