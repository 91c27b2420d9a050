import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { cargoFailure, renderedErrors } from './diagnostics.ts';

const PANIC =
  /^ *thread '(.+)'(?: \(\d+\))? panicked at (.+):(\d+):(\d+):\n((?:(?! *(?:note: |stack backtrace:)).*\S.*\n){0,20})/gm;
const FAILED_TEST = /^ *test (.+?)(?: - should panic)? \.\.\. FAILED$/gm;
const DOCTEST = /^(.+?) - .*\(line (\d+)\)/;
/** The test harness prints nothing for a test that crashed or that nextest stopped, so nextest's own line is read. */
const DEAD_TEST = /^ +(SIG\w+|ABORT|TIMEOUT|LEAK-FAIL) \[.+?\] (?:\(.+?\) )?\S+ (.+)$/gm;

/** nextest indents all that a test printed. */
function withoutIndent(message: string): string {
  const indent = /^ */.exec(message)?.[0] ?? '';
  return message.replaceAll(`\n${indent}`, '\n').trim();
}

function failedTests(output: string): Finding[] {
  const panics = Map.groupBy(output.matchAll(PANIC), ([, thread]) => thread);
  const failure = { rule: 'failed-test', gates: true };
  const failed = [...output.matchAll(FAILED_TEST)].map(([, name = '']): Finding => {
    const [, source, start] = DOCTEST.exec(name) ?? [];
    if (source !== undefined) return { ...failure, file: source, line: Number(start), message: `${name} failed` };
    // With one test thread, every test runs on the main one.
    const [, , file, line, column, message = ''] = (panics.get(name) ?? panics.get('main'))?.shift() ?? [];
    if (file === undefined) return { ...failure, file: null, line: null, message: `${name} failed` };
    return {
      ...failure,
      file,
      line: Number(line),
      column: Number(column),
      message: `${name}: ${withoutIndent(message)}`,
    };
  });
  const dead = new Set([...output.matchAll(DEAD_TEST)].map(([, how, name]) => `${name}: ${how}`));
  return [...failed, ...[...dead].map((message) => ({ ...failure, file: null, line: null, message }))];
}

/** Parses `cargo test` and nextest, which both include the output of Rust's standard test harness. */
export function parseTestOutput({ text, stderr, exitCode }: ParseInput): ToolReport {
  const output = `${stderr}\n${text}`;
  if (exitCode === 0) {
    const count = (line: RegExp): number => text.match(line)?.length ?? 0;
    if (count(/^running \d+ tests?$/gm) > count(/\btest result: /g))
      return { findings: [], incomplete: 'a test ended its process, so others may not have run' };
    const hasRun = /^test result: ok\. [1-9]\d* passed|^ +Summary \[.*\] [1-9]\d* tests? run/m.test(output);
    return {
      findings: [],
      incomplete: hasRun ? undefined : 'cargo ran no tests. Add one, or turn the check off in the config',
    };
  }
  const findings = [...renderedErrors(stderr), ...failedTests(output)];
  return { findings, incomplete: findings.length > 0 ? undefined : cargoFailure(stderr) };
}
