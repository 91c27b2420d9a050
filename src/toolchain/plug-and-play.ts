import path from 'node:path';

import { readText } from '../lib/fs/files.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import type { ResolvedProgram } from '../model/program.ts';
import { plugAndPlayFile } from '../project/find-upward.ts';
import { readPackageJson } from '../project/package-json.ts';
import { findOnPath } from './path.ts';
import type { PinContext } from './pin.ts';

/** A lockfile's entry: the ranges that it answers, and its version. Parsing all the YAML would slow every plan. */
const LOCKED = /^"?(\S.*?)"?:\r?\n {2}version: "?([^\s"]+)/gm;

function lockedVersion(top: string, name: string, range: string): string | undefined {
  const entries = [...(readText(path.join(top, 'yarn.lock')) ?? '').matchAll(LOCKED)].filter(([, ranges]) =>
    ranges?.startsWith(`${name}@`),
  );
  // A catalog or a resolution replaces the range that was declared.
  const named = entries.filter(([, ranges]) => ranges?.split(', ').includes(`${name}@npm:${range}`));
  const versions = new Set((named.length > 0 ? named : entries).map(([, , version]) => version));
  return versions.size === 1 ? [...versions][0] : undefined;
}

/** Yarn refuses to start without a variable that its settings name, such as a registry's token. */
function variablesOfSettings({ cwd, env }: PinContext): string[] {
  const files = [...ancestorsOf(cwd), env['HOME'] ?? '/'].map((directory) => path.join(directory, '.yarnrc.yml'));
  return [...new Set(files.flatMap((file) => readText(file)?.match(/(?<=\$\{)\w+/g) ?? []))];
}

/** Under Plug'n'Play a package stays in its archive, so Yarn starts it. `range` is what `package.json` declares. */
export function throughYarn(
  bin: string,
  name: string,
  range: string,
  context: PinContext,
): ResolvedProgram | undefined {
  const map = plugAndPlayFile(context);
  const yarn = map && findOnPath('yarn', context);
  if (!map || !yarn) return undefined;
  const isLocal = readPackageJson(context.cwd)?.dependencies[name] !== undefined;
  const version = lockedVersion(path.dirname(map), name, range);
  return {
    bin,
    command: [yarn, 'run', ...(isLocal ? [] : ['--top-level']), '--binaries-only', bin],
    pinSource: 'js-lockfile',
    evidence: [map],
    env: { YARN_ENABLE_TELEMETRY: '0' },
    launcherVariables: variablesOfSettings(context),
    ...(version === undefined ? {} : { version }),
  };
}
