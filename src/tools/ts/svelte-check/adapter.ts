import type { AdapterDefinition, Scope } from '../../adapter.ts';
import { FRAMEWORK_CHECKER, generateTypes } from '../shared/generated-types.ts';
import { detectionOf } from '../tsc/choice.ts';
import { needsBuild } from '../tsc/projects.ts';
import { parseReport } from './report.ts';

/** Vite's starter has a tsconfig that only references others, and svelte-check follows no reference. */
function defaultArgs({ cwd, files }: Scope): string[] {
  const isSplit = files.includes('tsconfig.app.json') && needsBuild(cwd, ['tsconfig.json']);
  return isSplit ? ['--tsconfig', 'tsconfig.app.json'] : [];
}

export const svelteCheckAdapter: AdapterDefinition = {
  ...FRAMEWORK_CHECKER,
  description: 'Type errors (svelte-check)',
  detect: detectionOf('svelte-check'),
  program: { bin: 'svelte-check', npm: 'svelte-check' },
  reportArgs: ['--output', 'machine-verbose'],
  args: defaultArgs,
  // `--threshold` hides warnings, though they may still fail the run.
  dropFlags: ['--watch', '--preserveWatchOutput', '--output=', '--threshold=', '--incremental', '--color'],
  async run(context, argv) {
    await generateTypes(context);
    return context.exec(argv);
  },
  output: { from: 'stdout', format: 'text' },
  parse: parseReport,
};
