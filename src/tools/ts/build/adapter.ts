import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { managerProgram } from '../shared/manager.ts';
import { BUILD, captureAndPrint, errorsOfTasks, finalTsc, listTypeErrors, stepsOfScript } from '../tsc/failed-build.ts';

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const [script = '', ...passedOn] = context.args;
  const steps = stepsOfScript(context.packageJson?.scripts ?? {}, script);
  // More arguments may change what tsc writes, or which package's script runs.
  if (passedOn.length > 0 || !finalTsc(steps)) return context.exec(argv);
  const { exitCode, stdout, stderr } = await captureAndPrint(context, argv);
  const task = { cwd: context.cwd, steps, output: stdout + stderr };
  if (exitCode !== 0) listTypeErrors(errorsOfTasks([task], context), context);
  return exitCode;
}

/** The arguments are the script's name, then any of its own. It writes output, so it is never cached. */
export const buildAdapter: AdapterDefinition = {
  ...BUILD,
  description: "The package's build script",
  detect: { when: ({ packageJson }) => packageJson?.scripts['build'] && 'package.json' },
  program: managerProgram,
  subcommand: ['run'],
  args: ['build'],
  scriptDirectories: () => ['.'],
  run,
};
