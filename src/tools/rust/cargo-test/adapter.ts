import path from 'node:path';

import { isInside } from '../../../lib/fs/paths.ts';
import type { AdapterDefinition, RunContext, Scope } from '../../adapter.ts';
import { runCargo } from '../shared/build.ts';
import { affectedCrates, argsForCrates, CARGO, CARGO_ENV, cargoReads, lockedFlag } from '../shared/cargo.ts';
import { parseTestOutput } from '../shared/test-output.ts';

const TEST_ATTRIBUTE = /#\[[\w:]*test\b/;
const DOCTEST = /^\s*\/\/[/!] ```(rust)?\s*$/m;

function fileWith(
  patterns: readonly RegExp[],
  { cwd, files, source }: Pick<Scope, 'cwd' | 'files' | 'source'>,
): string | undefined {
  const holdsOne = (text: string): boolean => patterns.some((pattern) => pattern.test(text));
  return files.find((file) => file.endsWith('.rs') && holdsOne(source.readText(path.join(cwd, file)) ?? ''));
}

/** Members with no tests would look like a run that found none, so then everything runs. */
async function affected(changed: readonly string[], context: RunContext): Promise<string[] | 'none' | undefined> {
  const { cwd, args } = context;
  const crates = await affectedCrates(changed, context);
  const files = context.files.filter((file) =>
    crates?.some(({ directory }) => isInside(directory, path.join(cwd, file))),
  );
  return crates?.length === 0 || fileWith([TEST_ATTRIBUTE], { cwd, files, source: context.source })
    ? argsForCrates(crates, args)
    : undefined;
}

export const cargoTestAdapter: AdapterDefinition = {
  slot: 'test',
  description: 'Tests and doctests (cargo test)',
  detect: { when: (scope) => fileWith([TEST_ATTRIBUTE, DOCTEST], scope) },
  program: CARGO,
  subcommand: ['test'],
  reportArgs: (context) => ['--no-fail-fast', ...lockedFlag(context)],
  args: ['--workspace'],
  dropFlags: [
    '--no-fail-fast',
    '--fail-fast',
    '--no-run',
    '--quiet',
    '-q',
    '--message-format=',
    '--color=',
    '--nocapture',
    '--no-capture',
  ],
  env: CARGO_ENV,
  run: runCargo,
  output: { from: 'stdout', format: 'text' },
  findingExitCodes: [100, 101],
  parse: parseTestOutput,
  exclusive: 'cargo',
  reads: (invocation) => cargoReads(invocation, { kind: 'code' }),
  affected,
};
