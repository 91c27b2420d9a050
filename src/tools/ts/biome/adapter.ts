import type { Reads } from '../../../model/plan.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { besidePackage, PLATFORM } from '../../shared/native.ts';
import { configuredAndInstalled } from '../shared/beside.ts';
import { shieldArtifacts } from '../shared/shield.ts';
import { BIOME_CONFIGS } from './config.ts';
import { pathsAround } from './operands.ts';
import { asksForAssists, formatPerFile, lintPerFile } from './per-file.ts';
import { parseBiome } from './report.ts';

const REPORT_ARGS = ['--reporter=json', '--max-diagnostics=none'];

const READS: Reads = {
  kind: 'analyser',
  // Biome checks git-ignored files too, unless its `vcs` settings say otherwise.
  ignored: ['**'],
  env: ['BIOME_*'],
  outside: [...BIOME_CONFIGS, '.editorconfig', '.gitignore', '.ignore', 'package.json'],
};

/** Where a package manager installed both Linux builds, only the shim can tell whether this system is musl. */
function nativeBinary(packageDir: string): string | undefined {
  const builds = ['', '-musl'].flatMap(
    (libc) => besidePackage(packageDir, `@biomejs/cli-${PLATFORM}${libc}/biome`) ?? [],
  );
  return builds.length === 1 ? builds[0] : undefined;
}

function run(context: RunContext, argv: readonly string[]): Promise<number> {
  // Version 1 has no nested configs.
  if (context.version?.startsWith('1.') === false)
    shieldArtifacts(context, 'biome.json', { root: false, files: { includes: ['!**'] } });
  return context.exec(argv);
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
  reads: READS,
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
  run: (context) => run(context, lintCommand(context.args, REPORT_ARGS)),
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
