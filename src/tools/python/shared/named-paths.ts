import path from 'node:path';

import { statAt } from '../../../lib/fs/lenient.ts';
import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Invocation } from '../../adapter.ts';
import { allSettings, loadSettings } from '../../shared/config-settings.ts';

/** The settings that lead to another config, or to a directory of modules. */
const PATH_SETTING =
  /(^|\.)(extends?|mypy_path|extra-?paths|stubPath|(custom_)?typeshed(_dir|Path)?|venvPath|python|root|source-roots)$/i;

/** The configs of a tool: those with its own names or a shared one, in the project or above it, and the user's. */
export function configPaths({ cwd, files }: Invocation, own: readonly string[]): string[] {
  const names = ['pyproject.toml', 'setup.cfg', ...own.filter((name) => !name.includes('/'))];
  return [
    ...files.filter((file) => names.includes(path.basename(file))).map((file) => path.join(cwd, file)),
    ...ancestorsOf(cwd).flatMap((directory) => names.map((name) => path.join(directory, name))),
    ...own.filter((name) => name.includes('/')),
  ];
}

/** The existing paths that a tool's arguments and configs name, and that those configs name in turn; absolute. */
export function namedPaths({ cwd, env, args }: Invocation, tool: string, configs: readonly string[]): string[] {
  const expanded = (word: string): string =>
    word.replace(/^~(?=\/)/, '$HOME').replaceAll(/\$\{?(\w+)\}?/g, (_, name: string) => env[name] ?? '.');
  const existing = (words: readonly string[], directory: string): string[] =>
    words.flatMap((word) => (word ? path.resolve(directory, expanded(word)) : [])).filter((file) => statAt(file));
  const named = new Set(
    existing(
      args.map((arg) => arg.replace(/^-[^=]*=?/, '')),
      cwd,
    ),
  );
  const pending = new Set([
    ...existing(configs, cwd),
    ...[...named].filter((file) => /\.(toml|json|ini|cfg)$/.test(file)),
  ]);
  for (const file of pending) {
    const data = statAt(file)?.isFile() ? loadSettings(file)?.data : undefined;
    const tables = [tool, tool.replace(/^based/, '')].map((name) => valueAt(data, 'tool', name));
    const words = allSettings({ data: path.basename(file) === 'pyproject.toml' ? tables : data })
      .flatMap(([key, value]) => (PATH_SETTING.test(key) ? stringsIn(value) : []))
      .flatMap((value) => value.split(/[,:\n]/).map((word) => word.trim()));
    for (const target of [path.dirname(file), cwd].flatMap((directory) => existing(words, directory))) {
      named.add(target);
      pending.add(target);
    }
  }
  return [...named];
}
