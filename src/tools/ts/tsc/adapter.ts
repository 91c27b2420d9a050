import { hasFlag } from '../../../lib/process/arguments.ts';
import { stringAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Reads } from '../../../model/plan.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import type { AdapterDefinition, Invocation, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { besidePackage, goCollectorVariables, PLATFORM } from '../../shared/native.ts';
import { wholeLines } from '../../shared/parsing.ts';
import { MARKDOWN_FILES } from '../../shared/reads.ts';
import { isFromChecker } from '../shared/error-codes.ts';
import { ignoredReadBy } from '../shared/loads/includes.ts';
import { readTsProject } from '../shared/loads/project.ts';
import { unlessBuildIsMissing } from '../shared/missing-build.ts';
import { typeErrorIdentity } from '../shared/type-errors.ts';
import { BUILD_FLAGS, runsMappers, splitProjects, tsconfigsOf } from './arguments.ts';
import { TSC_DETECTION } from './choice.ts';
import { needsBuild, workspaceProjects } from './projects.ts';
import { runTsc } from './run.ts';

export const TSC_PROGRAM: ProgramSpec = {
  bin: 'tsc',
  npm: 'typescript',
  native(packageDir) {
    const platformPackage = `@typescript/typescript-${PLATFORM}`;
    const isNative = stringAt(readPackageJson(packageDir)?.raw, 'optionalDependencies', platformPackage) !== undefined;
    return isNative ? besidePackage(packageDir, `${platformPackage}/lib/tsc`) : undefined;
  },
};

const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )?error TS(\d+): (.*)$/;

/** tsc checks types only once the config, the options and every file's syntax are sound. */
function whyItStopped(findings: readonly Finding[], args: readonly string[]): string | undefined {
  const codeOf = ({ rule }: Finding): number => Number(rule.slice(2));
  const isConfigError = (finding: Finding): boolean =>
    finding.file === null || (finding.file.endsWith('.json') && !isFromChecker(codeOf(finding)));
  if (findings.some(isConfigError)) {
    return 'an error in the tsconfig stopped tsc before it checked every type';
  }
  const fromChecker = findings.filter((finding) => isFromChecker(codeOf(finding))).length;
  // Within one project, any error from the checker shows that it ran.
  const isSeveral = hasFlag(args, ...BUILD_FLAGS) || splitProjects(args).projects.length > 1;
  const gotThrough = isSeveral ? fromChecker === findings.length : fromChecker > 0;
  return gotThrough || findings.length === 0 ? undefined : 'a syntax error stopped tsc before it checked every type';
}

export function parseTsc({ text, args }: Pick<ParseInput, 'text' | 'args'>): ToolReport & { incomplete?: string } {
  // A file that is in several projects is reported by each.
  const findings = [...new Set(wholeLines(text))]
    // Two spaces start a line that says more about the error above it.
    .filter((line, index) => index === 0 || (line !== '' && !line.startsWith('  ')))
    .map((line): Finding => {
      const [, file, row, column, code, message] = DIAGNOSTIC.exec(line) ?? [];
      if (message === undefined) throw new Error(line);
      const location =
        file === undefined ? { file: null, line: null } : { file, line: Number(row), column: Number(column) };
      return { ...location, rule: `TS${code}`, message, gates: true, ...typeErrorIdentity(message) };
    });
  return { findings, incomplete: whyItStopped(findings, args) };
}

export function parseTypeErrors(input: ParseInput): ToolReport {
  return unlessBuildIsMissing(parseTsc(input), input.cwd);
}

function defaultArgs(scope: Scope): string[] {
  const projects = workspaceProjects(scope);
  const named = projects.join() === 'tsconfig.json' ? [] : projects;
  // A plain build would write beside the sources, over any script of the same name.
  return needsBuild(scope.cwd, projects) ? ['--build', ...named, '--noEmit'] : named.flatMap((each) => ['-p', each]);
}

/** A run reports the rest, from tsc's own listing. That does not show what a content mapper reads. */
function reads(invocation: Invocation): Reads | undefined {
  const { args, cwd } = invocation;
  if (runsMappers(args)) return undefined;
  const projects = tsconfigsOf(args, cwd).map(readTsProject);
  return { kind: 'analyser', never: [MARKDOWN_FILES], ignored: ignoredReadBy(invocation, projects, args) };
}

export const tscAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Type errors (tsc)',
  detect: TSC_DETECTION,
  program: TSC_PROGRAM,
  args: defaultArgs,
  dropFlags: [
    '--watch',
    '-w',
    '--preserveWatchOutput',
    '--verbose',
    '--emitDeclarationOnly',
    '--listFiles',
    '--listEmittedFiles',
    '--tsBuildInfoFile=',
    '--extendedDiagnostics',
    '--diagnostics',
    '--locale=',
    '--outDir=',
    '--outFile=',
    '--declarationDir=',
    '--clean',
  ],
  env: goCollectorVariables,
  run: (context) => runTsc(context),
  output: { from: 'stdout', format: 'text' },
  findingExitCodes: [1, 2],
  parse: parseTypeErrors,
  baseline: true,
  reads,
};
