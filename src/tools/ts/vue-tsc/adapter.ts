import path from 'node:path';

import type { Reads } from '../../../model/plan.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import type { AdapterDefinition, Invocation, RunContext } from '../../adapter.ts';
import { frameworkOf, NUXT } from '../shared/frameworks.ts';
import { FRAMEWORK_CHECKER, generateTypes } from '../shared/generated-types.ts';
import { typeScriptVersion } from '../shared/installed.ts';
import { tscAdapter } from '../tsc/adapter.ts';
import { withoutOutput } from '../tsc/arguments.ts';
import { detectionOf } from '../tsc/choice.ts';
import { runTsc } from '../tsc/run.ts';
import { compilationOf } from '../tsc/scripts.ts';
import { assertComponentsParse } from './components.ts';

export const VUE_TSC_PROGRAM: ProgramSpec = { bin: 'vue-tsc', npm: 'vue-tsc' };

const ASSET = /^\.(a?png|jpe?g|gif|webp|avif|ico|svg|woff2?|[ot]tf|eot|mp[34]|webm|ogg|wav|pdf|zip|gz|wasm|csv)$/i;

/** A config or a plugin can make a component of any kind of file, as VitePress does of Markdown. */
function possibleComponents({ cwd, files }: RunContext): string[] {
  return files.filter((file) => !ASSET.test(path.extname(file))).map((file) => path.join(cwd, file));
}

async function run(context: RunContext): Promise<number> {
  await generateTypes(context);
  assertComponentsParse(context, compilationOf(context.args).projects);
  const asTsc: RunContext = {
    ...context,
    args: withoutOutput(context.args),
    version: typeScriptVersion(context, 'vue-tsc'),
  };
  // Nuxt's tsconfigs reach into node_modules by relative paths.
  return runTsc(asTsc, { alsoReads: possibleComponents(context), buildsInPlace: frameworkOf(context) === NUXT });
}

/** A build runs in a copy, so the probe would not see it read the project's own files. */
function reads(invocation: Invocation): Reads | undefined {
  const common = FRAMEWORK_CHECKER.reads(invocation);
  return common && compilationOf(invocation.args).isBuild ? { ...common, observed: undefined } : common;
}

export const vueTscAdapter: AdapterDefinition = {
  ...tscAdapter,
  ...FRAMEWORK_CHECKER,
  description: 'Type errors (vue-tsc)',
  detect: detectionOf('vue-tsc'),
  program: VUE_TSC_PROGRAM,
  run,
  reads,
};
