import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { cargoCheckAdapter } from '../cargo-check/adapter.ts';
import { inBuildDirectory } from '../shared/build.ts';
import { CARGO, compileReads } from '../shared/cargo.ts';
import { cargoFailure, type Diagnostic, distinct, parseBuilds, renderedErrors } from '../shared/diagnostics.ts';
import { watchingInputs } from '../shared/inputs.ts';

export const CONFIGS = ['clippy.toml', '.clippy.toml'];

/** A denied lint in a library keeps cargo from linting all that uses it. With lints capped, a second pass sees the rest. */
function lint(context: RunContext, argv: readonly string[]): Promise<number> {
  return inBuildDirectory(context, async (options) => {
    const exitCode = await context.exec(argv, options);
    if (exitCode !== 0)
      await context.exec([...argv, ...(argv.includes('--') ? [] : ['--']), '--cap-lints=warn'], options);
    return exitCode;
  });
}

/** `--cap-lints` makes every lint a warning. A note on the lint's first finding in each crate tells its real level. */
function uncapped(diagnostics: readonly Diagnostic[]): Finding[] {
  return [...Map.groupBy(diagnostics, ({ crate, finding }) => `${crate} ${finding.rule}`).values()].flatMap((group) => {
    const notes = group.map((each) => each.notes).join('\n');
    const isWarning = /\bwarn\(|`-W /.test(notes) && !/\b(deny|forbid)\(|`-[DF] /.test(notes);
    return group.map(({ finding }) => ({ ...finding, gates: finding.gates || !isWarning }));
  });
}

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  const [first, capped] = parseBuilds(text);
  const failure = exitCode === 0 ? undefined : cargoFailure(stderr);
  if (!first && !failure) throw new Error('no end of the build');
  const findings = [
    ...(first?.diagnostics ?? []).map(({ finding }) => finding),
    ...uncapped(capped?.diagnostics ?? []),
    ...renderedErrors(stderr),
  ];
  // A failure always has a second pass.
  const sawEverything = (exitCode === 0 ? first : capped)?.succeeded;
  return {
    findings: distinct(findings),
    incomplete: failure ?? (sawEverything ? undefined : 'the code does not compile, so clippy stopped early'),
  };
}

export const clippyAdapter: AdapterDefinition = {
  ...cargoCheckAdapter,
  slot: 'lint',
  description: 'Lint rules (clippy)',
  detect: { files: [...CONFIGS, 'Cargo.toml'] },
  // Started directly, since `cargo clippy` prefers any copy in ~/.cargo/bin to the pinned one.
  program: { bin: 'cargo-clippy', mise: ['rust'], rustComponent: 'clippy' },
  alsoUses: [CARGO],
  subcommand: ['clippy'],
  fixArgs: ({ args }) => ['clippy', '--fix', '--allow-dirty', '--allow-staged', '--allow-no-vcs', ...args],
  run: (context, argv) => watchingInputs(context, () => lint(context, argv)),
  parse,
  baseline: true,
  reads: (invocation) => compileReads(invocation, CONFIGS),
};
