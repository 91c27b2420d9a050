import path from 'node:path';

import * as z from 'zod/mini';

import { flagValue } from '../../../lib/process/arguments.ts';
import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, RunContext, Scope, ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { parsePerDirectory, runPerDirectory } from '../../shared/per-directory.ts';
import { entryPointsOf, libraries, requireLibraries } from '../shared/libraries.ts';
import { PACKS_TARBALL, packTarball } from '../shared/tarball.ts';

export const CONFIG = '.attw.json';

function isEsmOnly(manifest: unknown): boolean {
  const targets = entryPointsOf(manifest).flatMap((entry) => entry.targets);
  const offersRequire = targets.some(({ file, conditions }) => conditions.includes('require') || file.endsWith('.cjs'));
  return (
    !offersRequire &&
    (stringAt(manifest, 'type') === 'module' || targets.every(({ file }) => /\.(m[jt]s|json)$/.test(file)))
  );
}

/**
 * attw reports even the problems that it ignores, so its config's settings become arguments, which the parser can see.
 */
function defaultArgs(scope: Scope): string[] {
  const config = tryReadConfig(path.join(scope.cwd, CONFIG));
  const isEsm = libraries(scope).every(({ manifest }) => isEsmOnly(manifest.raw));
  const profile = stringAt(config, 'profile') ?? (isEsm ? 'esm-only' : 'strict');
  const ignored = stringsIn(valueAt(config, 'ignoreRules'));
  return ['--profile', profile, ...(ignored.length > 0 ? ['--ignore-rules', ...ignored] : [])];
}

function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const directories = requireLibraries(context)
    .filter(({ manifest }) => entryPointsOf(manifest.raw).length > 0)
    .map(({ directory }) => directory);
  if (directories.length === 0)
    throw new UserError('no package has "exports" or "main", so there are no types to check. Set the check to false.');
  return runPerDirectory(context, directories, async (directory) =>
    context.exec([await packTarball(context, directory), ...argv]),
  );
}

const Problem = z.object({
  kind: z.string(),
  entrypoint: z.optional(z.string()),
  resolutionKind: z.optional(z.string()),
  typesFileName: z.optional(z.string()),
  fileName: z.optional(z.string()),
  moduleSpecifier: z.optional(z.string()),
});

const Report = z.object({
  analysis: z.union([
    z.object({ types: z.literal(false) }),
    z.object({ types: z.object({}), problems: z.array(Problem) }),
  ]),
});

const IGNORED_RESOLUTIONS: Readonly<Record<string, readonly string[]>> = {
  node16: ['node10'],
  'esm-only': ['node10', 'node16-cjs'],
};

/** `CJSResolvesToESM` is `cjs-resolves-to-esm`, as `--ignore-rules` spells it. */
const ruleOf = (kind: string): string =>
  kind.replaceAll(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '-').toLowerCase();

function messageOf({
  entrypoint,
  resolutionKind,
  typesFileName,
  fileName,
  moduleSpecifier,
}: z.infer<typeof Problem>): string {
  const location = entrypoint
    ? `entry point "${entrypoint}"`
    : (typesFileName ?? fileName ?? 'the package').replace(/^\/node_modules\//, '');
  const importing = moduleSpecifier ? `, importing "${moduleSpecifier}"` : '';
  const resolution = resolutionKind ? ` under ${resolutionKind}` : '';
  return location + importing + resolution;
}

function parse({ text, args, exitCode }: ParseInput): ToolReport {
  const ignoredResolutions = IGNORED_RESOLUTIONS[flagValue(args, '--profile') ?? ''] ?? [];
  const ignoredRules = args.map((arg) => arg.replace('--ignore-rules=', ''));
  const findings = parsePerDirectory(text, Report).flatMap(([directory, { analysis }]): Finding[] => {
    const location = { file: path.posix.join(directory, 'package.json'), line: null };
    // attw passes a package that has no types at all.
    if (!analysis.types)
      return [{ ...location, rule: 'no-types', message: 'the tarball has no type declarations', gates: true }];
    return analysis.problems
      .filter(
        ({ kind, resolutionKind = '' }) =>
          !ignoredResolutions.includes(resolutionKind) && !ignoredRules.includes(ruleOf(kind)),
      )
      .map((problem) => ({
        ...location,
        rule: ruleOf(problem.kind),
        message: messageOf(problem),
        gates: exitCode !== 0,
      }));
  });
  return { findings };
}

export const attwAdapter: AdapterDefinition = {
  ...PACKS_TARBALL,
  slot: 'attw',
  description: 'Published types (Are the Types Wrong?)',
  detect: { packages: ['@arethetypeswrong/cli'] },
  program: { bin: 'attw', npm: '@arethetypeswrong/cli' },
  reportArgs: ['--format=json'],
  args: defaultArgs,
  dropFlags: ['--pack', '-P', '.', '--from-npm', '-p', '--format=', '-f=', '--quiet', '-q'],
  run,
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
};
