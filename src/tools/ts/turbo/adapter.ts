import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

import semver from 'semver';

import { splitLines } from '../../../lib/text.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { readWorkspace } from '../../../project/workspace.ts';
import type { AdapterDefinition, RunContext, Scope } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { besidePackage } from '../../shared/native.ts';
import { managerProgram } from '../shared/manager.ts';
import { nameOf } from '../shared/task-graph.ts';
import {
  captureBuild,
  errorsOfTasks,
  type FailedTask,
  listTypeErrors,
  PREREQUISITE,
  stepsOfScript,
} from '../tsc/failed-build.ts';
import { CONFIG_NAMES, ROOT } from './config.ts';

const PLATFORM = `${process.platform}-${process.arch.replace('x64', '64')}`;

const SUMMARY = /^ *Tasks: +(\d+) successful, (\d+) total$(?:\n.*){1,4}\n *Failed: +(.+)$/gm;

/** The tasks that failed, each with its output. There are none unless every other task ran and passed. */
function failedTasks(output: string, { cwd, files, source }: RunContext): FailedTask[] {
  const text = stripVTControlCharacters(output);
  const [, passed, total, list] = [...text.matchAll(SUMMARY)].at(-1) ?? [];
  const ids = list?.trim().split(', ') ?? [];
  if (Number(passed) + ids.length !== Number(total)) return [];
  const { top, members } = readWorkspace(cwd, files, source);
  const lines = splitLines(text);
  return ids.map((id) => {
    // Outside a workspace, a task has no package's name before it.
    const [, owner = ROOT, script = ''] = /^(?:([^#]*)#)?(.*)$/.exec(id) ?? [];
    const { directory, manifest } = members.find((member) => nameOf(member) === owner) ?? top;
    const prefix = `${members.length > 0 ? `${owner}:` : ''}${script}: `;
    return {
      cwd: path.join(cwd, directory),
      steps: stepsOfScript(manifest.scripts, script),
      output: lines.flatMap((line) => (line.startsWith(prefix) ? line.slice(prefix.length) : [])).join('\n'),
    };
  });
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const { exitCode, stdout } = await captureBuild(context, argv);
  if (exitCode !== 0) listTypeErrors(errorsOfTasks(failedTasks(stdout, context), context), context);
  return exitCode;
}

function reportArgs({ version = '' }: RunContext): string[] {
  return [
    '--continue',
    '--log-order=grouped',
    '--log-prefix=task',
    '--output-logs=errors-only',
    // Without a token, it uses no remote cache.
    '--token=',
    ...(semver.satisfies(version, '>=2.9') ? [] : ['--no-daemon']),
  ];
}

function env({ cwd }: Scope): Record<string, string> {
  // turbo refuses this variable unless its config turns the feature on.
  const exportsMetrics = CONFIG_NAMES.some((name) =>
    valueAt(tryReadConfig(path.join(cwd, name)), 'futureFlags', 'experimentalObservability'),
  );
  const quiet = { TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1', TURBO_UI: 'false' };
  return exportsMetrics ? { ...quiet, TURBO_EXPERIMENTAL_OTEL_ENABLED: '0' } : quiet;
}

/** The arguments name the tasks, and may filter the packages. Turborepo has its own cache, so ours is not used. */
export const turboAdapter: AdapterDefinition = {
  ...PREREQUISITE,
  description: "Turborepo's tasks",
  program: {
    bin: 'turbo',
    npm: 'turbo',
    // The npm shim installs the binary when it finds none.
    native: (packageDir) =>
      besidePackage(packageDir, `@turbo/${PLATFORM}/bin/turbo`) ??
      besidePackage(packageDir, `turbo-${PLATFORM}/bin/turbo`),
  },
  alsoUses: (scope) => [managerProgram(scope)],
  subcommand: ['run'],
  reportArgs,
  args: ['build'],
  dropFlags: ['--continue', '--log-order=', '--log-prefix=', '--output-logs=', '--ui=', '--daemon', '--no-daemon'],
  env,
  run,
};
