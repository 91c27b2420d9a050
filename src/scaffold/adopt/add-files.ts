import path from 'node:path';

import type { RenderedFile } from '../../../generators/render.ts';
import { deepMerge } from '../../lib/deep-merge.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { parseToml } from '../../lib/formats/toml.ts';
import { isRecord, valueAt } from '../../lib/unknown.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Draft } from '../../project/draft.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { isRepoSlot } from '../../tools/registry.ts';
import { isSharedFile } from '../manifest.ts';
import { addKeys, withMissingLines } from '../merge/add-missing.ts';

/** Moves the language's checks in `config` under the target. Checks of the whole repository stay at the top. */
export function underTarget(config: unknown, target: string | undefined): unknown {
  const checks = valueAt(config, 'checks');
  if (target === undefined || !isRecord(config) || !isRecord(checks)) return config;
  const { own = [], shared = [] } = Object.groupBy(Object.entries(checks), ([name]) =>
    isRepoSlot(name) ? 'shared' : 'own',
  );
  const rest = Object.fromEntries(Object.entries(config).filter(([key]) => key !== 'checks'));
  return deepMerge(rest, {
    ...(own.length > 0 && { targets: { [target]: { checks: Object.fromEntries(own) } } }),
    ...(shared.length > 0 && { checks: Object.fromEntries(shared) }),
  });
}

/** Drops the dev dependencies that the `package.json` in `root` already has, as any kind of dependency. */
export function withoutInstalled(manifest: unknown, root: string): unknown {
  const installed = readPackageJson(root)?.dependencies ?? {};
  const { devDependencies, ...rest } = Object(manifest);
  const missing = Object.entries(Object(devDependencies)).filter(([name]) => !(name in installed));
  return missing.length > 0 ? { ...rest, devDependencies: Object.fromEntries(missing) } : rest;
}

function updateFile(
  draft: Draft,
  { path: file, contents }: RenderedFile,
  before: string | undefined,
  target: string | undefined,
): void {
  const valueOf = (text: string): unknown => {
    const value = file.endsWith('.toml') ? parseToml(text, file) : parseJsonc(text, file);
    if (path.basename(file) === 'package.json') return withoutInstalled(value, path.join(draft.root, file, '..'));
    return file === CONFIG_FILE ? underTarget(value, target) : value;
  };
  const usesDottedMiseFile = file === 'mise.toml' && !draft.has(file) && draft.has('.mise.toml');
  if (file.endsWith('ignore')) draft.edit(file, (text = '') => withMissingLines(text, contents, before));
  else if (before !== undefined && draft.read(file) === before) draft.write(file, contents);
  else if (/\.(jsonc?|toml)$/.test(file)) {
    addKeys(
      draft,
      usesDottedMiseFile ? '.mise.toml' : file,
      valueOf(contents),
      before === undefined ? undefined : valueOf(before),
    );
  }
}

/**
 * Adds to the draft what is in the rendering `after` but not in `before`. A file that the user deleted stays deleted.
 * If the config has targets, its new checks go under `target`.
 */
export function addRenderedFiles(
  draft: Draft,
  after: readonly RenderedFile[],
  before: readonly RenderedFile[],
  target: string | undefined,
): void {
  for (const file of after) {
    const old = before.find((earlier) => earlier.path === file.path)?.contents;
    const isShared = isSharedFile(file.path);
    if (old === undefined && !isShared) draft.create(file.path, file.contents, { executable: file.executable });
    else if (old !== file.contents && (isShared || (draft.has(file.path) && !file.starter)))
      updateFile(draft, file, old, target);
  }
}
