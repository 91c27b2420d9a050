import path from 'node:path';

import { pathMatcher } from '../../../lib/fs/globs.ts';
import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { stringsIn } from '../../../lib/unknown.ts';
import type { Reads } from '../../../model/plan.ts';
import type { Invocation } from '../../adapter.ts';
import { allSettings, isUnparsed, loadSettings, settingAt, type ToolSettings } from '../../shared/config-settings.ts';
import { hiddenDirectories } from '../../shared/hidden-directories.ts';
import { MARKDOWN_FILES, pathsInVariables, SCRIPT_FILES } from '../../shared/reads.ts';
import { ignoredReadBy } from '../shared/loads/includes.ts';
import { filesAround, type LinterLoads, projectsAround } from '../shared/loads/linter.ts';

export const CONFIG_NAMES = ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts', 'oxlint.config.mts'];

/** This also matches the configs in subdirectories, with any extension of a script. */
const CONFIG = /(^|\/)(\.oxlintrc\.jsonc?|oxlint\.config\.[cm]?[jt]s)$/;

/** Each config that may apply, and each that one of them extends, by its absolute path. */
function configsOf(invocation: Invocation): Map<string, ToolSettings | undefined> {
  const { cwd, files, args } = invocation;
  const own = [...files.filter((file) => CONFIG.test(file)), flagValue(args, '--config', '-c') ?? []].flat();
  const paths = new Set([...own.map((file) => path.resolve(cwd, file)), ...filesAround(invocation, ...CONFIG_NAMES)]);
  const configs = new Map<string, ToolSettings | undefined>();
  for (const file of paths) {
    const config = loadSettings(file);
    configs.set(file, config);
    if (isUnparsed(config)) continue;
    for (const name of stringsIn(settingAt(config, 'extends'))) paths.add(path.resolve(path.dirname(file), name));
  }
  return configs;
}

function maySet(configs: ReturnType<typeof configsOf>, test: (key: string, value: unknown) => boolean): boolean {
  return [...configs.values()].some(
    (config) => config && (isUnparsed(config) || allSettings(config).some(([key, value]) => test(key, value))),
  );
}

/** Type-aware rules load declarations, and the rules of the plugin `import` load each imported module. */
export function loadsOf(invocation: Invocation, configs = configsOf(invocation)): LinterLoads {
  const { args } = invocation;
  const hasTypes =
    hasFlag(args, '--type-aware', '--type-check', '--type-check-only') ||
    maySet(configs, (key, value) => /^type(Aware|Check)$/.test(key) && value === true);
  const hasImports =
    hasFlag(args, '--import-plugin') ||
    maySet(configs, (key, value) => key === 'plugins' && stringsIn(value).some((name) => name.includes('import')));
  return {
    reach: [...(hasTypes ? ['types' as const] : []), ...(hasImports ? ['scripts' as const] : [])],
    skipsLazyImports: true,
    configs: [...configs.keys()],
  };
}

export function reads(invocation: Invocation): Reads {
  const configs = configsOf(invocation);
  const outside = [
    ...CONFIG_NAMES,
    '.eslintignore',
    'tsconfig.json',
    ...pathsInVariables(invocation, 'OXLINT_TSGOLINT_PATH'),
  ];
  if (maySet(configs, (key) => key === 'jsPlugins')) return { kind: 'analyser', loadsCode: true, outside };
  const projects = loadsOf(invocation, configs).reach.includes('types') ? projectsAround(invocation) : [];
  // It lints a file that only git's other lists ignore, whatever a tsconfig excludes.
  const hidden = hiddenDirectories(invocation);
  const isHidden = pathMatcher(hidden);
  const loaded = ignoredReadBy(invocation, projects, []).filter((glob) => glob[0] !== '!' || isHidden(glob.slice(1)));
  return {
    kind: 'analyser',
    never: [MARKDOWN_FILES],
    ignored: [SCRIPT_FILES, '**/*.{json,jsonc,vue,svelte,astro}', ...hidden.map((glob) => `!${glob}`), ...loaded],
    env: ['OXLINT_*', 'OXC_*'],
    outside,
  };
}
