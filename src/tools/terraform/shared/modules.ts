import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import type { Reads } from '../../../model/plan.ts';
import type { Scope } from '../../adapter.ts';

const CONFIGURATION = /\.(tf|tofu)(\.json)?$/;
const LOCAL_SOURCE = /^(?![ \t]*(?:#|\/\/))[^\n]*?\bsource"?\s*[=:]\s*"(\.\.?\/[^"]*)"/gm;

export function configurationFiles({ files }: Scope): string[] {
  return files.filter((file) => CONFIGURATION.test(file) && !/(^|\/)\.terraform\//.test(file));
}

/** The directories, from `cwd`, that some `module` block calls. */
function calledDirectories(scope: Scope): string[] {
  return configurationFiles(scope).flatMap((file) => {
    const text = (readText(path.join(scope.cwd, file)) ?? '').replaceAll(/^\s*\/\*[^]*?\*\//gm, '');
    return [...text.matchAll(LOCAL_SOURCE)].map(([, source = '']) => path.posix.join(path.dirname(file), source, '.'));
  });
}

/** The directories to validate. A module that another calls is validated with its caller, and needs no `init` of its own. */
export function rootModules(scope: Scope): string[] {
  const called = new Set(calledDirectories(scope).map((directory) => directory.replace(/\/$/, '')));
  const directories = new Set(configurationFiles(scope).map((file) => path.dirname(file)));
  return [...directories].filter((directory) => directory === '.' || !called.has(directory));
}

/** Providers and plugins are code, and `file()` reads anything. A module outside the project is beyond the cache. */
export function readsWithPlugins(scope: Scope, outside: readonly string[]): Reads | undefined {
  const isContained = calledDirectories(scope).every((directory) =>
    isInside(scope.root, path.resolve(scope.cwd, directory)),
  );
  return isContained ? { kind: 'analyser', loadsCode: true, outside } : undefined;
}
