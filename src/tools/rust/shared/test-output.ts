import type { FailedTest, Finding } from '../../../model/finding.ts';
import { NAME_SEPARATOR, type TestList } from '../../../model/test-list.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { cargoFailure, renderedErrors } from './diagnostics.ts';

const PANIC =
  /^ *thread '(.+)'(?: \(\d+\))? panicked at (.+):(\d+):(\d+):\n((?:(?! *(?:note: |stack backtrace:)).*\S.*\n){0,20})/gm;
const FAILED_TEST = /^ *test (.+?)(?: - should panic)? \.\.\. FAILED$/gm;
const DOCTEST = /^(.+?) - (.*?) ?\(line (\d+)\)/;
/** The test harness prints nothing for a test that crashed or that nextest stopped, so nextest's own line is read. */
const DEAD_TEST = /^ +(SIG\w+|ABORT|TIMEOUT|LEAK-FAIL) \[.+?\] (?:\(.+?\) )?\S+ (.+)$/gm;

const SWITCH =
  /^--(workspace|all|all-features|no-default-features|release|locked|frozen)$|^--(package|exclude|features|manifest-path|target)=/;
const WITH_VALUE = /^(-p|-F|--(package|exclude|features|manifest-path|target))$/;

/** The arguments that choose crates and features, which cargo takes as nextest does. */
export function selectionIn(args: readonly string[]): string[] {
  return args.filter(
    (arg, index) => SWITCH.test(arg) || WITH_VALUE.test(arg) || WITH_VALUE.test(args[index - 1] ?? ''),
  );
}

/** A test that ended, as the standard harness and as nextest print it. */
const ENDED_TEST =
  /^test (.+?)(?: - should panic)? \.\.\. (?:ok|FAILED)$|^ +(?:PASS|FAIL) \[.+?\] (?:\(.+?\) )?\S+ (.+)$/gm;

/** A doctest's name holds its line, which moves. */
const nameOf = (name: string): string => name.replace(/ \(line \d+\).*/, '').replaceAll('::', NAME_SEPARATOR);

function testsIn(output: string): TestList {
  // nextest repeats its failures below its summary.
  const [before = '', after = ''] = output.split(/^ +Summary \[/m);
  const ended = [...before.matchAll(ENDED_TEST), ...[...after.matchAll(ENDED_TEST)].filter(([, own]) => own)];
  return { '': ended.map(([, own, other = '']) => nameOf(own ?? other)) };
}

/** nextest indents all that a test printed. */
function withoutIndent(message: string): string {
  const indent = /^ */.exec(message)?.[0] ?? '';
  return message.replaceAll(`\n${indent}`, '\n').trim();
}

function failedTests(output: string, start: readonly string[], selection: readonly string[]): Finding[] {
  const panics = Map.groupBy(output.matchAll(PANIC), ([, thread]) => thread);
  const failure = { rule: 'failed-test', gates: true };
  const failed = [...output.matchAll(FAILED_TEST)].map(([, name = '']): Finding => {
    const testWith = (rerun: readonly string[] | undefined, text = ''): FailedTest => ({
      name: nameOf(name),
      output: text,
      rerun,
    });
    const [, source, item = '', first] = DOCTEST.exec(name) ?? [];
    if (source !== undefined) {
      // nextest's program cannot run a doctest.
      const test = testWith(start[0] === 'test' ? ['test', '--doc', ...selection, item || source] : undefined);
      return { ...failure, file: source, line: Number(first), message: `${name} failed`, test };
    }
    // With one test thread, every test runs on the main one.
    const [, , file, line, column, printed = ''] = (panics.get(name) ?? panics.get('main'))?.shift() ?? [];
    const message = withoutIndent(printed);
    const test = testWith([...start, ...selection, '--', '--exact', name], message.split('\n').slice(1).join('\n'));
    if (file === undefined) return { ...failure, file: null, line: null, message: `${name} failed`, test };
    return { ...failure, file, line: Number(line), column: Number(column), message: `${name}: ${message}`, test };
  });
  const dead = new Set([...output.matchAll(DEAD_TEST)].map(([, how, name]) => `${name}: ${how}`));
  return [...failed, ...[...dead].map((message) => ({ ...failure, file: null, line: null, message }))];
}

/** Parses `cargo test` and nextest, which both include the output of Rust's standard test harness. */
export function parseTestOutput(
  { text, stderr, exitCode, args }: ParseInput,
  subcommand: readonly string[] = ['test'],
): ToolReport {
  const output = `${stderr}\n${text}`;
  const tests = testsIn(output);
  if (exitCode === 0) {
    const count = (line: RegExp): number => text.match(line)?.length ?? 0;
    if (count(/^running \d+ tests?$/gm) > count(/\btest result: /g))
      return { findings: [], incomplete: 'a test ended its process, so others may not have run' };
    const hasRun = /^test result: ok\. [1-9]\d* passed|^ +Summary \[.*\] [1-9]\d* tests? run/m.test(output);
    return {
      findings: [],
      tests,
      incomplete: hasRun ? undefined : 'cargo ran no tests. Add one, or turn the check off in the config',
    };
  }
  const findings = [...renderedErrors(stderr), ...failedTests(output, subcommand, selectionIn(args))];
  return { findings, tests, incomplete: findings.length > 0 ? undefined : cargoFailure(stderr) };
}
