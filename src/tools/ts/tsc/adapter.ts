import { hasFlag } from '../../../lib/process/arguments.ts';
import { stringAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import type { AdapterDefinition, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { besidePackage, PLATFORM } from '../../shared/native.ts';
import { wholeLines, withoutNumbers } from '../../shared/parsing.ts';
import { MARKDOWN_FILES, SCRIPT_FILES } from '../../shared/reads.ts';
import { needsBuild, workspaceProjects } from './projects.ts';
import { BUILD_FLAGS, runTsc, splitProjects } from './run.ts';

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

/** Codes that are numbered like syntax errors but come from the type checker, so they do not stop it. */
const CHECKER_CODES = new Set([
  1016, 1036, 1038, 1039, 1046, 1064, 1117, 1149, 1192, 1202, 1203, 1205, 1206, 1208, 1219, 1238, 1239, 1240, 1241,
  1252, 1254, 1259, 1261, 1270, 1271, 1272, 1286, 1287, 1293, 1294, 1295, 1308, 1309, 1320, 1323, 1343, 1345, 1355,
  1360, 1361, 1362, 1371, 1375, 1378, 1431, 1432, 1444, 1470, 1471, 1479, 1484, 1485, 1501, 1503, 1541, 1542, 1543,
  1544, 5076, 5097, 6133, 6137, 6138, 6142, 6192, 6196, 6198, 6199, 6205, 6234, 6263, 6307, 17004, 17009, 18013, 18028,
  18046, 18047, 18048, 18049, 18050,
]);

/** Codes outside the syntax ranges that the parser reports. */
const PARSER_CODES = new Set([2427, 2457, 2657, 2754, 2809, 2819]);

function isFromChecker(code: number): boolean {
  const isInCheckerRange =
    (code >= 2000 && code < 5000) || (code >= 7000 && code < 8000) || (code >= 9000 && code < 10_000);
  return CHECKER_CODES.has(code) || (isInCheckerRange && !PARSER_CODES.has(code));
}

/** Drops quoted types and lists of missing properties from a message, since edits elsewhere change them. */
function stableMessageOf(message: string): string {
  return withoutNumbers(
    message
      .replace(/'.*'/, "'…'")
      .replace(/: [^']*$/, '')
      .replace(/\. Did you mean.*/, '.'),
  );
}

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
      return { ...location, rule: `TS${code}`, message, gates: true, stableMessage: stableMessageOf(message) };
    });
  return { findings, incomplete: whyItStopped(findings, args) };
}

function defaultArgs(scope: Scope): string[] {
  const projects = workspaceProjects(scope);
  const named = projects.join() === 'tsconfig.json' ? [] : projects;
  // A plain build would write beside the sources, over any script of the same name.
  return needsBuild(scope.cwd, projects) ? ['--build', ...named, '--noEmit'] : named.flatMap((each) => ['-p', each]);
}

export const tscAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Type errors (tsc)',
  detect: { when: (scope) => workspaceProjects(scope)[0] },
  program: TSC_PROGRAM,
  args: defaultArgs,
  dropFlags: [
    '--watch',
    '-w',
    '--preserveWatchOutput',
    '--verbose',
    '--emitDeclarationOnly',
    '--listFiles',
    '--extendedDiagnostics',
    '--diagnostics',
    '--locale=',
    '--outDir=',
    '--outFile=',
    '--declarationDir=',
    '--clean',
  ],
  run: runTsc,
  output: { from: 'stdout', format: 'text' },
  findingExitCodes: [1, 2],
  parse: parseTsc,
  baseline: true,
  reads: {
    kind: 'analyser',
    never: [MARKDOWN_FILES],
    ignored: [SCRIPT_FILES, '**/*.json'],
    outside: ['tsconfig.json', 'tsconfig.base.json', 'package.json'],
  },
};
