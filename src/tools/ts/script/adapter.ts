import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

import { isNoTest } from '../../../project/package-json.ts';
import { readWorkspace } from '../../../project/workspace.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, Scope, ToolReport } from '../../adapter.ts';
import { managerProgram } from '../shared/manager.ts';
import { NO_TEST_RAN } from '../shared/test-report.ts';

const hasTests = (manifest: Scope['packageJson']): boolean => !isNoTest(manifest?.scripts['test'] ?? '');

/** The package's directory, or in a workspace with no script at its top, each member that has one. */
function directoriesWithTests({ cwd, files, packageJson, source }: Scope): string[] {
  if (hasTests(packageJson)) return ['.'];
  return readWorkspace(cwd, files, source).members.flatMap(({ directory, manifest }) =>
    hasTests(manifest) ? [directory] : [],
  );
}

function scriptDirectories(invocation: Omit<Invocation, 'version'>): string[] {
  const directories = invocation.args[0] === 'test' ? directoriesWithTests(invocation) : [];
  return directories.length > 0 ? directories : ['.'];
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  let exitCode = 0;
  for (const cwd of scriptDirectories(context)) {
    // oxlint-disable-next-line no-await-in-loop -- they write to one artifact
    const own = await context.exec(argv, { cwd });
    exitCode ||= own;
  }
  return exitCode;
}

/** How many tests passed, as `node --test`, Mocha, Bun, Jest and vitest print it. An empty group stands for none. */
const PASSED = new RegExp(
  `^ *(?:${[
    String.raw`[#ℹ] pass (\d+)$`,
    String.raw`(\d+) pass(?:ing \(.*\))?$`,
    String.raw`Tests:? +(?:\d+ (?:skipped|todo)[,| ]*)*(?:(\d+) passed|\d+ total|\(\d+\))`,
    'No test(?:s| files) found',
  ].join('|')})`,
  'gm',
);

/**
 * The runners in `PASSED` exit 0 when they find no test or skip every one. For any other, only the exit code counts.
 */
function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  if (exitCode !== 0) return { findings: [], incomplete: `exited with code ${exitCode}` };
  const totals = [...stripVTControlCharacters(`${text}\n${stderr}`).matchAll(PASSED)];
  const isEmpty = totals.length > 0 && !totals.some(([, ...counts]) => counts.some((count) => Number(count) > 0));
  return { findings: [], incomplete: isEmpty ? NO_TEST_RAN : undefined };
}

/** The arguments are the script's name, then any of its own. */
export const scriptAdapter: AdapterDefinition = {
  slot: 'test',
  description: "Tests (the package's script)",
  detect: { when: (scope) => directoriesWithTests(scope).map((directory) => path.join(directory, 'package.json'))[0] },
  program: managerProgram,
  subcommand: ['run'],
  args: ['test'],
  // `CI` tells a test runner not to watch and not to write snapshots.
  env: { CI: 'true' },
  scriptDirectories,
  run,
  output: { from: 'stdout', format: 'text' },
  parse,
  reads: { kind: 'code', observed: true },
};
