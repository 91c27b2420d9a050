import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { runGit } from '../../../lib/git/git.ts';
import { UserError } from '../../../model/errors.ts';
import type { Reads } from '../../../model/plan.ts';
import type { AdapterDefinition, Invocation, RunContext } from '../../adapter.ts';
import { withNamedPaths } from '../../shared/config-paths.ts';
import { findConfig, type Framework, frameworkOf, FRAMEWORKS } from './frameworks.ts';

const NOT_IGNORED = 1;

/** Linters and tests read the generated types too, so they wait. A project's own generators, which are `first`, do not. */
export const GENERATING_ORDER = -1;

/** The context of an application that the arguments place in another directory. */
export function movedTo(directory: string, context: RunContext): RunContext {
  const cwd = path.resolve(context.cwd, directory);
  if (cwd === context.cwd) return context;
  const prefix = `${path.relative(context.cwd, cwd)}/`;
  const files = context.files.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
  return { ...context, cwd, files };
}

/** Whether git lists the generated files, or would once they exist. */
async function wouldBeListed({ directory, configs }: Framework, context: RunContext): Promise<boolean> {
  if (context.files.some((file) => file.startsWith(`${directory}/`))) return true;
  const config = findConfig(context, configs);
  // A config may move the directory.
  if (config !== undefined && /\b(outDir|buildDir)\b/.test(readText(path.join(context.cwd, config)) ?? ''))
    return false;
  return (await runGit(context, ['check-ignore', '--quiet', `${directory}/types.d.ts`])).exitCode === NOT_IGNORED;
}

/** Throws unless the framework may write its types in the project, which is the only place where it can. */
export async function assertMayGenerate(framework: Framework, context: RunContext): Promise<void> {
  const writes = `${framework.name} writes its types to ${framework.directory}/`;
  if (context.readOnly) throw new UserError(`${writes}, and a reviewer's run may write nothing in the repository`);
  if (await wouldBeListed(framework, context)) {
    throw new UserError(`${writes}, which git does not ignore. Add it to .gitignore, and commit none of its files.`);
  }
}

/** Generates the types afresh, if the project has a framework. Stale or missing ones would give false findings. */
export async function generateTypes(context: RunContext): Promise<void> {
  const framework = frameworkOf(context);
  if (!framework) return;
  await assertMayGenerate(framework, context);
  const { program, syncArgs } = framework;
  const { exitCode, stdout, stderr } = await context.capture(syncArgs, { program: program.bin });
  if (exitCode === 0) return;
  context.print(stdout + stderr);
  throw new UserError(`${[program.bin, ...syncArgs].join(' ')} failed, so no types were checked`);
}

/**
 * A config that is code may read any file. The generated directories are left out: they follow from the rest, and
 * since each run rewrites them, no result would ever be stored.
 */
function reads(invocation: Invocation): Reads | undefined {
  const own: Reads = { kind: 'analyser', loadsCode: true, outside: ['tsconfig.json', 'package.json', '~/.nuxtrc'] };
  const framework = frameworkOf(invocation);
  if (!framework) return { ...own, observed: true };
  const alsoReads = ['tsconfig.json', ...framework.configs.map((stem) => `${stem}.*`)];
  // The plan does not look for paths outside the repository once there are `inputs`.
  if (typeof withNamedPaths(own, { alsoReads }, invocation) === 'string') return undefined;
  return { ...own, inputs: ['**', ...FRAMEWORKS.map(({ directory }) => `!**/${directory}`)] };
}

/** What the adapters of the frameworks' type checkers have in common. */
export const FRAMEWORK_CHECKER = {
  slot: 'types',
  alsoUses: (scope) => [frameworkOf(scope)?.program ?? []].flat(),
  // Astro takes the third for a sign of CI, where it never offers to install. An old Nuxt falls back to npx.
  env: {
    ASTRO_TELEMETRY_DISABLED: '1',
    NUXT_TELEMETRY_DISABLED: '1',
    CONTINUOUS_INTEGRATION: 'true',
    npm_config_offline: 'true',
  },
  order: (scope) => (frameworkOf(scope) ? GENERATING_ORDER : undefined),
  baseline: true,
  reads,
} satisfies Partial<AdapterDefinition>;
