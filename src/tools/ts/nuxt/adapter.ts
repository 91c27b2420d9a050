import path from 'node:path';

import { flagValue } from '../../../lib/process/arguments.ts';
import { splitArgs } from '../../../lib/process/operands.ts';
import { UserError } from '../../../model/errors.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { findConfig, NUXT } from '../shared/frameworks.ts';
import { assertMayGenerate, FRAMEWORK_CHECKER, GENERATING_ORDER, movedTo } from '../shared/generated-types.ts';
import { unlessBuildIsMissing } from '../shared/missing-build.ts';
import { parseTsc, TSC_PROGRAM } from '../tsc/adapter.ts';
import { hasCrashed } from '../tsc/run.ts';
import { detectionOf } from '../tsc/choice.ts';
import { VUE_TSC_PROGRAM } from '../vue-tsc/adapter.ts';
import { assertComponentsParse } from '../vue-tsc/components.ts';

/** A line of tsc's report, and the indented lines that say more about it. */
const DIAGNOSTICS = /^(?:.+\(\d+,\d+\): )?error TS\d+: .*\n(?: {2}.*\n)*/gm;

/** The application's directory, from which the checker names its files. */
function rootOf(args: readonly string[]): string {
  return flagValue(args, '--cwd') ?? splitArgs(args, /^(-b|--(no-)?build)$/).operands[0] ?? '.';
}

function parse({ text, args, cwd }: ParseInput): ToolReport {
  // It may build several projects, of which one can stop at a syntax error while the others go on.
  const report = parseTsc({ text, args: ['--build'] });
  const findings = report.findings.map((each) => ({ ...each, file: each.file && path.join(rootOf(args), each.file) }));
  return unlessBuildIsMissing({ ...report, findings }, cwd);
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const app = movedTo(rootOf(context.args), context);
  await assertMayGenerate(NUXT, app);
  const { exitCode, stdout, stderr } = await context.capture(argv);
  // Nuxt and its modules log to the same stream as the checker.
  const report = stdout.match(DIAGNOSTICS)?.join('') ?? '';
  if (hasCrashed(stderr) || (exitCode !== 0 && report === '')) {
    context.print(stdout + stderr);
    throw new UserError(`nuxt typecheck exited with code ${exitCode} before it checked every type`);
  }
  context.print(report);
  assertComponentsParse(app, ['tsconfig.json']);
  return exitCode;
}

export const nuxtAdapter: AdapterDefinition = {
  ...FRAMEWORK_CHECKER,
  description: 'Type errors (nuxt typecheck)',
  detect: detectionOf('nuxt'),
  program: NUXT.program,
  // Without these it would offer to install them. A config for Golar makes it run that checker instead.
  alsoUses: (scope) => (findConfig(scope, ['golar.config']) === undefined ? [VUE_TSC_PROGRAM, TSC_PROGRAM] : []),
  subcommand: ['typecheck'],
  reportArgs: ['--no-incremental'],
  dropFlags: ['--incremental', '--no-incremental'],
  order: GENERATING_ORDER,
  run,
  output: { from: 'stdout', format: 'text' },
  findingExitCodes: [1, 2],
  parse,
};
