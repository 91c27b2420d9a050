import path from 'node:path';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { Reads } from '../../../model/plan.ts';
import type { AdapterDefinition, Invocation, RunContext } from '../../adapter.ts';
import { hiddenDirectories } from '../../shared/hidden-directories.ts';
import { besidePackage, PLATFORM } from '../../shared/native.ts';
import { besideProjectFiles } from '../../shared/reads.ts';
import { configuredAndInstalled } from '../shared/beside.ts';
import { BESIDE_SOURCES } from '../shared/loads/includes.ts';
import { filesAround, runWithLoads } from '../shared/loads/linter.ts';
import { shieldArtifacts } from '../shared/shield.ts';
import { BIOME_CONFIGS, readBiomeConfig } from './config.ts';
import { pathsAround } from './operands.ts';
import { asksForAssists, formatPerFile, lintPerFile, mayFollowImports } from './per-file.ts';
import { parseBiome } from './report.ts';

const REPORT_ARGS = ['--reporter=json', '--max-diagnostics=none'];

/** Biome checks git-ignored files too, unless its `vcs` settings say otherwise. Only then is a build's output left out. */
function reads(invocation: Invocation): Reads {
  const vcs = valueAt(readBiomeConfig(invocation.cwd), 'vcs');
  const obeysGit =
    valueAt(vcs, 'enabled') === true &&
    valueAt(vcs, 'useIgnoreFile') === true &&
    valueAt(vcs, 'root') === undefined &&
    invocation.version?.startsWith('2.') === true &&
    !invocation.env['BIOME_CONFIG_PATH'] &&
    !hasFlag(invocation.args, '--config-path');
  const hidden = obeysGit ? hiddenDirectories(invocation) : [];
  return {
    kind: 'analyser',
    ignored: ['**', ...hidden.map((glob) => `!${glob}`), ...besideProjectFiles(invocation, BESIDE_SOURCES)],
    env: ['BIOME_*'],
    outside: [...BIOME_CONFIGS, '.editorconfig', '.gitignore', '.ignore', 'package.json'],
  };
}

/** The configs that it may start from. The variable and the flag name either a file or its directory. */
function configsOf(context: RunContext): string[] {
  const named = [context.env['BIOME_CONFIG_PATH'] ?? [], flagValue(context.args, '--config-path') ?? []].flat();
  const places = named.map((place) => path.resolve(context.cwd, place));
  const inPlaces = places.flatMap((place) => [place, ...BIOME_CONFIGS.map((name) => path.join(place, name))]);
  return [...inPlaces, ...filesAround(context, ...BIOME_CONFIGS)];
}

/** Where a package manager installed both Linux builds, only the shim can tell whether this system is musl. */
function nativeBinary(packageDir: string): string | undefined {
  const builds = ['', '-musl'].flatMap(
    (libc) => besidePackage(packageDir, `@biomejs/cli-${PLATFORM}${libc}/biome`) ?? [],
  );
  return builds.length === 1 ? builds[0] : undefined;
}

function run(context: RunContext, argv: readonly string[], followsImports = false): Promise<number> {
  // Version 1 has no nested configs.
  if (context.version?.startsWith('1.') === false)
    shieldArtifacts(context, 'biome.json', { root: false, files: { includes: ['!**'] } });
  return runWithLoads(context, context.exec(argv), {
    reach: followsImports ? ['imported types'] : [],
    manifests: followsImports ? filesAround(context, 'package.json') : [],
    configs: configsOf(context),
  });
}

const common = {
  detect: { packages: ['@biomejs/biome'] },
  program: { bin: 'biome', npm: '@biomejs/biome', native: nativeBinary },
  reportArgs: REPORT_ARGS,
  args: ['.'],
  dropFlags: [
    '--write',
    '--fix',
    '--unsafe',
    '--apply',
    '--apply-unsafe',
    '--suppress',
    '--reason=',
    '--watch',
    '--staged',
    '--changed',
    '--since=',
    '--reporter=',
    '--reporter-file=',
    '--max-diagnostics=',
    '--diagnostic-level=',
    '--colors=',
    '--verbose',
    '--use-server',
    '--formatter-enabled=',
  ],
  exclude: pathsAround,
  output: { from: 'stdout', format: 'json' },
  run,
  parse: parseBiome,
  baseline: true,
  reads,
} as const satisfies Partial<AdapterDefinition>;

function lintCommand(args: readonly string[], own: readonly string[]): string[] {
  return asksForAssists(args)
    ? ['check', '--formatter-enabled=false', ...own, ...args.slice(1)]
    : ['lint', ...own, ...args];
}

export const biomeLintAdapter: AdapterDefinition = {
  ...common,
  slot: 'lint',
  description: 'Lint rules (Biome)',
  detect: { ...common.detect, beside: configuredAndInstalled(BIOME_CONFIGS, '@biomejs/biome') },
  subcommand: ['lint'],
  run: (context) => run(context, lintCommand(context.args, REPORT_ARGS), mayFollowImports(context)),
  fixArgs: ({ args }) => lintCommand(args, ['--write']),
  perFile: lintPerFile,
};

export const biomeFormatAdapter: AdapterDefinition = {
  ...common,
  slot: 'format',
  description: 'Formatting (Biome)',
  optIn: true,
  subcommand: ['format'],
  fixArgs: ({ args }) => ['format', '--write', ...args],
  perFile: formatPerFile,
};
